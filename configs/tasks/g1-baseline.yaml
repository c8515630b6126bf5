# The classic legged_gym controller: one frame, no clock, and a velocity estimate. The method gives
# only the fall's weight; the others are ours.
extend: g1-walk
steps: 6000000

observation:
  history: 1
  actor:
    - {name: base_lin_vel_world, scale: 2, noise: 0.1}
    - {name: base_ang_vel_world, scale: 0.25, noise: 0.2}
    - {name: projected_gravity, noise: 0.05}
    - {name: command, scale: [2, 2, 0.25]}
    - {name: joint_pos, noise: 0.01}
    - {name: joint_vel, scale: 0.05, noise: 1.5}
    - {name: actions}
  critic:
    - {name: base_lin_vel, scale: 2}
    - {name: base_ang_vel, scale: 0.25}
    - {name: projected_gravity}
    - {name: command, scale: [2, 2, 0.25]}
    - {name: joint_pos}
    - {name: joint_vel, scale: 0.05}
    - {name: actions}
    - {name: feet_height, scale: 10}
    - {name: feet_air_time}
    - {name: mean_velocity_error, scale: 2}

reward:
  clip_at_zero: false
  terms:
    tracking_lin_vel: {weight: 4, std: 0.5, factor: 1}
    tracking_ang_vel: {weight: 1, std: 0.5, factor: 1}
    tracking_mean_lin_vel: {weight: 8}
    tracking_mean_ang_vel: {weight: 1.5, std: 0.25}
    joint_deviation: {weight: -0.5}
    orientation: {weight: -2}
    dof_acc: {weight: -2.5e-7}
    action_rate: {weight: -0.01}
    dof_pos_limits: {weight: -5, factor: 1, power: 1}
    torques: {weight: -2e-5}
    termination: {weight: -200}
    # Without a clock, these make the steps long and high enough for the walk test.
    single_stance: {weight: 15, target: 0.3}
    feet_planted: {weight: -1}
    feet_air_time: {weight: 10, target: 0.15, cap: 0.15}
    feet_swing_height: {weight: -200, target: 0.08}
    feet_crossing: {weight: -30}
    lin_vel_z: null
    ang_vel_xy: null
    base_height: null
    dof_vel: null
    ankle_pos: null
    feet_arc: null
    contact: null
    contact_no_vel: null
    roll_outward: null
    alive: null

curricula:
  # Stepping comes first: a robot that first learns to keep the speed shuffles ever after.
  track:
    from:
      reward.terms.single_stance.weight: 40
      reward.terms.feet_planted.weight: -2
      reward.terms.tracking_mean_lin_vel.weight: 1
      reward.terms.tracking_mean_ang_vel.weight: 0
    over_steps: [700000, 1500000]

networks: {actor: [256, 128, 128], critic: [256, 128, 128]}
ppo:
  gamma: 0.99
  lambda: 0.8
  epochs: 2
  smoothness: 0.01
  minibatches: 4
  learning_rate: 1e-3
  adaptation: {target_kl: 0.04}
  anneal: {fraction: 0.6}
rollout: {environments: 256, steps: 16, shard_size: 32}
evaluation: {start_steps: 4000000, every_steps: 500000}
