# The published velocity-tracking recipe for the X2, to the letter. It is slow to learn: x2-walk is
# the quick one. Where the publication is silent, values follow legged_gym and rsl_rl.
robot: x2
steps: 655360000 # 5,000 updates

control:
  rate_hz: 50
  action_scale_rad: 0.2
  action_clip: 100
  clamp_targets: false
  torque_limit_factor: 0.85
  speed_limit_factor: 1
  position_limit_factor: 1
physics: {rate_hz: 500}
episode: {length_s: 20, start_height_m: 0.67, fall_on_trunk_contact: true}
gait: {period_base_s: 0.52, period_span_s: 0.55, period_decay_m_s: 0.18, stance_fraction: 0.55}

observation:
  history: 15
  noise_level: 1
  actor:
    - {name: base_ang_vel, scale: 0.25, noise: 0.5}
    - {name: projected_gravity, noise: 0.5}
    - {name: command, scale: [2, 2, 0.25]}
    - {name: joint_pos, noise: 0.05}
    - {name: joint_vel, scale: 0.05, noise: 0.5}
    - {name: actions}
    - {name: gait_phase}
  critic:
    - {name: base_lin_vel, scale: 2}
    - {name: base_ang_vel, scale: 0.25}
    - {name: projected_gravity}
    - {name: command, scale: [2, 2, 0.25]}
    - {name: joint_pos}
    - {name: joint_vel, scale: 0.05}
    - {name: actions}
    - {name: gait_phase}

commands:
  vx_m_s: [0.1, 0.5]
  redraw_s: 8
  deadband_m_s: 0.05
  heading: {enabled: false, gain_per_s: 0.5, max_yaw_rate_rad_s: 1}

reward:
  clip_at_zero: true
  terms:
    tracking_lin_vel: {weight: 1, std: 0.283}
    tracking_ang_vel: {weight: 0.8, std: 0.283}
    lin_vel_z: {weight: -2}
    ang_vel_xy: {weight: -0.16}
    orientation: {weight: -1}
    base_height: {weight: -3, target: 0.62}
    dof_acc: {weight: -2.5e-7}
    dof_vel: {weight: -1e-3}
    dof_pos_limits: {weight: -5, factor: 0.9, power: 2}
    hip_pos: {weight: -0.5}
    ankle_pos: {weight: -1}
    action_rate: {weight: -0.01}
    feet_air_time: {weight: 5, target: 0.38, speed_gate: 0.52}
    feet_swing_height: {weight: -30, target: 0.1}
    contact: {weight: 0.5, speed_gate: 0.5}
    contact_no_vel: {weight: -0.1}
    stand_still: {weight: 0}
    feet_lateral_deviation: {weight: -10}
    roll_outward: {weight: -0.05}
    collision: {weight: -1}
    alive: {weight: 0.15}

randomization:
  friction: [0.12, 2]
  trunk_added_mass_kg: [-8, 8]
  trunk_com_offset_m: [-0.02, 0.02]
  link_com_offset_m: [-0.001, 0.001]
  link_mass_factor: [0.995, 1.005]
  kp_factor: [0.99, 1.01]
  kd_factor: [0.99, 1.01]
  start_joint_factor: [0.99, 1.01]
  start_joint_offset_rad: [0, 0.01]
  start_position_m: [-0.05, 0.05]
  start_velocity_m_s: [-0.05, 0.05]
  start_spin_rad_s: [-0.02, 0.02]
  contact_compliance_s: [0, 0.002]
  restitution: [0, 0.01]
  push: {interval_s: 4, speed_m_s: 1.5}
  kick: {interval_s: 2, speed_m_s: 0.02, spin_rad_s: 0.005}

# As in the published final run, pushes are at full strength from the start and the commands widen.
curricula:
  push:
    enabled: false
    from: {randomization.push.speed_m_s: 0.2}
    stages: 13
    episodes: 100
    raise_above: {tracking: 0.85, alive: 0.9}
    lower_below: {tracking: 0.4, alive: 0.5}
  command:
    from: {commands.vx_m_s.max: 0.2}
    stages: 3
    episodes: 100
    raise_above: {tracking: 0.8}

networks: {actor: [512, 256, 128], critic: [512, 256, 128], start_std: 1, actor_output_gain: 0.5, normalize_steps: 0}
ppo:
  gamma: 0.99
  lambda: 0.95
  clip: 0.08
  clip_value: true
  entropy: 0.001
  epochs: 3
  minibatches: 8
  learning_rate: 1e-4
  adaptation: {rule: per_minibatch, target_kl: 0.003, band: [0.5, 1], factor: 1.5, min_rate: 1e-5, max_rate: 1e-2}
  max_gradient_norm: 1
# The publication gives no number of environments; this is legged_gym's.
rollout: {environments: 4096, steps: 32}
evaluation: {every_steps: 5000000, every_steps_once_passed: 20000000}
checkpoints: {every_updates: 100}
