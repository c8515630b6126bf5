# The JVRC-1 climbs and descends stairs of 0.3 m, with a slower step.
extend: jvrc1-footsteps
steps: 10000000

control: {action_scale_rad: 0.4, torque_limit_factor: 1}
episode: {length_s: 12.5, fall_height_fraction: 0.55}
gait: {period_base_s: 1.4}
observation: {noise_level: 0.25}

commands:
  footsteps:
    modes: {forward: null, backward: null, sideways: null, standing: null, curved: null, mixed: null, uneven: null}
    steps: 12
    rise_m: [0.2, 0.32]
    tread_m: [0.33, 0.36]

reward:
  terms:
    swing_foot: {std: 0.15}
    orientation: {weight: -2}
    joint_power: null

randomization: {actuation_delay_ms: [0, 5], kick: null}

curricula:
  rise:
    from: {commands.footsteps.rise_m.min: 0}
    stages: 32
    over_steps: [500000, 5500000]

networks: {start_std: 0.35}
ppo: {anneal: {fraction: 0.45}}
evaluation: {every_steps: 0}
