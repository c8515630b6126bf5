# Bumps, slopes and low steps, walked blind. The ground gets rougher as the robot stays up and tracks.
extend: g1-walk
steps: 6500000

observation: {history: 5}
commands: {vx_m_s: [0.1, 0.6]}

reward:
  terms:
    feet_arc: {weight: 3, target: 0.09, std: 0.05}
    ankle_pos: {weight: -0.2}
    base_height: {weight: -1}
    alive: {weight: 2}
    termination: {weight: -60}

randomization:
  friction: [0.5, 1.25]
  push: {speed_m_s: 0.3}
  terrain: {bump_height_m: [0, 0.055], slope_deg: [0, 13], step_height_m: [0, 0.06], flat_probability: 0.1}

curricula:
  push: null
  terrain:
    from:
      randomization.terrain.bump_height_m.max: 0
      randomization.terrain.slope_deg.max: 0
      randomization.terrain.step_height_m.max: 0
    stages: 5
    episodes: 60
    raise_above: {tracking: 0.4, alive: 0.75}
    lower_below: {tracking: 0.05, alive: 0.15}

networks: {actor: [256, 128], critic: [256, 128]}
ppo: {epochs: 3, anneal: {fraction: 0.6}}
rollout: {environments: 128, steps: 24, shard_size: 32}
evaluation:
  start_steps: 6000000
  every_steps: 1000000
  trials:
    bumps: {conditions: {bump_height_m: 0.04}, min_upright: 0.9}
    slopes: {conditions: {slope_deg: 10}, min_upright: 0.9}
