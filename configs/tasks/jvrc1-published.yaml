# The published footstep recipe for the JVRC-1, to the letter. It is slow to learn: jvrc1-footsteps is
# the quick one. Where the publication is silent, values follow LearningHumanoidWalking.
robot: jvrc1
steps: 512000000 # 20,000 updates

control: {rate_hz: 40, action_scale_rad: 1, action_clip: 1, clamp_targets: false, torque_limit_factor: 1}
physics: {rate_hz: 1000}
episode:
  length_s: 10
  fall_height_fraction: 0.75 # 0.6 m above the lower foot.
  fall_on_self_collision: true
  random_start_phase: true
# Each step is 0.8 s on one foot and 0.2 s on both.
gait: {period_base_s: 2, period_span_s: 0, stance_fraction: 0.6}

observation:
  history: 1
  actor: &inputs
    - {name: roll_pitch}
    - {name: base_ang_vel}
    - {name: joint_pos}
    - {name: joint_vel}
    - {name: gait_phase}
    - {name: footsteps}
  critic: *inputs

commands:
  footsteps:
    # The publication's forward mode is stairs, up or down.
    modes: {curved: 0.15, standing: 0.05, backward: 0.2, sideways: 0.3, stairs_up: 0.15, stairs_down: 0.15}
    steps: 20
    forward_m: 0.3
    backward_m: 0.1
    width_m: [0.15, 0.36]
    rise_m: 0.1
    tread_m: 0.3
    advance: on_arrival
    arrival_radius_m: 0.2

reward:
  scale: 40 # This cancels the control period, because the publication's weights are for one step.
  clip_at_zero: false
  terms:
    periodic_force: {weight: 0.15}
    periodic_speed: {weight: 0.15, speed_threshold: 0.2}
    step_hit: {weight: 0.36, std: 0.25, threshold: 0.2}
    step_progress: {weight: 0.09, std: 2}
    root_heading: {weight: 0.05, factor: 10}
    base_height: {weight: 0.05, target: 0.8, shape: kernel, shape_scale: 0.025}
    # exp(-10 offset²), for a head that is 0.755 m above the root.
    head: {term: orientation, weight: 0.05, shape: kernel, shape_scale: 0.1754}

randomization:
  friction: 1
  start_joint_offset_rad: [-0.02, 0.02]

curricula:
  # The ground is level for 3,000 updates, and the stairs then grow over the next 8,000.
  rise:
    from: {commands.footsteps.rise_m.min: 0, commands.footsteps.rise_m.max: 0}
    stages: 8000
    over_steps: [76800000, 281600000]

networks:
  actor: [256, 256]
  critic: [256, 256]
  activation: relu
  tanh_output: true
  start_std: 0.223
  min_std: 0.223
  max_std: 0.223
ppo:
  gamma: 0.99
  lambda: 0.95
  clip: 0.2
  entropy: 0
  epochs: 3
  minibatches: 400 # Each has 64 samples.
  learning_rate: 1e-4
  adaptation: {rule: fixed}
  mirror: augment
  mirror_loss: 0.4
rollout: {environments: 64, steps: 400, shard_size: 4, lag: 0}
evaluation: {every_steps: 2560000, every_steps_once_passed: 2560000} # 100 updates
checkpoints: {every_updates: 100}
