# The recipe for a real robot: it stands, goes any way, and takes hard pushes with imperfect motors
# and sensors. x2-robust and g1-joystick extend it with what depends on the robot's size.
robot: x2
steps: 50000000

control: {torque_limit_factor: 0.95, full_torque_speed_fraction: 0.8}
physics: {rate_hz: 200, welded_joints: [wrists, head]}
# With a random start, pushes meet every phase of the gait. A deep lunge is not a fall.
episode: {random_start_phase: true, fall_tilt_deg: 60, fall_height_fraction: 0.56}
# A clock that reads zero at zero command tells standing from the slowest walk.
gait: {period_base_s: 0.56, period_span_s: 0, stance_fraction: 0.55, standing_clock: zero}

observation:
  history: 3
  noise_level: 0.5
  actor:
    - {name: base_ang_vel, noise: 0.2}
    - {name: projected_gravity, scale: [5, 5, 1], noise: 0.05}
    - {name: command, scale: [3, 4, 2]}
    - {name: joint_pos, scale: 4, noise: 0.01}
    - {name: joint_vel, scale: 0.25, noise: 1.5}
    - {name: actions, scale: 0.7}
    - {name: gait_phase}
  critic:
    - {name: base_ang_vel}
    - {name: projected_gravity, scale: [5, 5, 1]}
    - {name: command, scale: [3, 4, 2]}
    - {name: joint_pos, scale: 4}
    - {name: joint_vel, scale: 0.25}
    - {name: actions, scale: 0.7}
    - {name: gait_phase}
    - {name: base_lin_vel, scale: 2}
    - {name: mean_velocity_error, scale: 4}
    - {name: height, expr: base_height / rest_height - 1, scale: 10}
    - {name: stance, expr: level(soles_base).xy - level(com_base).xy, scale: 5}
    - {name: feet_height, scale: 20}
    - {name: feet_contact}
    - {name: punch, expr: to_yaw(punch_force) / weight, scale: 2}
    # A critic that knows what is coming does not blame the policy's last action for it.
    - {name: hit_soon, expr: "exp(-time_to_hit / list(0.25, 1.3))", scale: 2}
    - {name: command_soon, expr: exp(-time_to_command), scale: 2}
    - {name: friction, scale: 2}
    - {name: added_mass, scale: 0.2}
    - {name: delay}

commands:
  vx_m_s: [-0.4, 0.7]
  vy_m_s: [-0.3, 0.3]
  yaw_rate_rad_s: [-1, 1]
  redraw_s: 4.3
  deadband_m_s: 0.08
  stand_probability: 0.15
  drop_probability: 0.3
  slow_probability: 0.2

reward:
  terms:
    alive: {weight: 4}
    termination: {weight: -1500}
    # A wide kernel shows the way back from a push.
    tracking_lin_vel: {weight: 1.5, std: 0.58, frame: yaw}
    # The second half of each has a slope right down to no error.
    speed:
      weight: 5.5
      expr: kernel(velocity_error(mean_velocity), 0.25) + exp(-norm(mean_velocity_error.xy) / 0.07)
    turn:
      weight: 3
      expr: kernel(mean_velocity_error.z^2, 0.45) + exp(-abs(mean_velocity_error.z) / 0.11)
    # Rhythm and thrift count only while the robot is not recovering from a push.
    swing_height: {weight: 6.5, target: 0.05, calm_gate_m_s: 0.8}
    swing_load: {weight: 2, calm_gate_m_s: 0.8}
    power: {weight: -4, expr: total_power / weight, cap: 0.9, calm_gate_m_s: 0.5}
    # It shows a new policy which joints lift a foot, and is then taken away.
    knee_lead:
      weight: 0
      expr: sum(in_swing * abs(list(1, -1) * sum((axis_sign * joint_pos * (left_joints - right_joints))[knee]) - 0.5 * sin(pi * swing_share)))
    level: {weight: -4, expr: sum(projected_gravity.xy^2) + sum(torso_up.xy^2)}
    base_height: {weight: -15}
    posture:
      weight: -1
      expr: sum(joint_pos[hip_roll or hip_yaw]^2) + 2 * sum(joint_pos[waist]^2) + 0.5 * sum(foot_up.xy^2) + sum(wrap(foot_yaw - base_yaw)^2)
    contact_no_vel: {weight: -0.3, cap: 2}
    feet_crossing: {weight: -10, target: 0.13}
    target_limits: {weight: -0.3}
    smooth:
      weight: -0.015
      expr: sum((actions - previous_actions)^2 + (actions - 2 * previous_actions + older_actions)^2)
    ang_vel_xy: {weight: -0.03, cap: 20}

randomization:
  friction: [0.14, 1.3]
  trunk_added_mass_kg: [-8, 8]
  trunk_com_offset_m: [-0.02, 0.02]
  link_mass_factor: [0.95, 1.05]
  kp_factor: [0.88, 1.12]
  kd_factor: [0.88, 1.12]
  held_kp_factor: [0.85, 1.15]
  motor_strength_factor: [0.9, 1.1]
  rotor_inertia_factor: [0.7, 1.4]
  joint_friction_factor: [0.1, 1.5]
  actuation_delay_ms: [0, 20]
  encoder_offset_rad: [-0.01, 0.01]
  gyro_bias_rad_s: [-0.01, 0.01]
  imu_tilt_bias_rad: [-0.01, 0.01]
  start_joint_offset_rad: [-0.05, 0.05]
  start_velocity_m_s: [-0.2, 0.2]
  start_spin_rad_s: [-0.2, 0.2]
  push: {interval_s: 3.3, speed_m_s: 1.8}
  quiet_probability: 0.35

curricula:
  # Stepping comes first, on an easy machine: a robot that first learns to stand shuffles ever after.
  harden:
    from:
      commands.stand_probability: 0
      commands.vx_m_s.min: -0.2
      commands.vx_m_s.max: 0.4
      commands.vy_m_s.min: -0.2
      commands.vy_m_s.max: 0.2
      commands.yaw_rate_rad_s.min: -0.6
      commands.yaw_rate_rad_s.max: 0.6
      reward.terms.knee_lead.weight: -12
      reward.terms.swing_height.weight: 10
      reward.terms.swing_load.weight: 3
      reward.terms.speed.weight: 2.5
      reward.terms.turn.weight: 1.5
      reward.terms.alive.weight: 1
      reward.terms.termination.weight: -30
      randomization.friction.min: 0.5
      randomization.trunk_added_mass_kg.min: -2
      randomization.trunk_added_mass_kg.max: 2
      randomization.push.speed_m_s: 0.25
    over_fraction: [0.07, 0.22]
  # A robot that pays for power from the start never tries a step.
  thrift:
    from: {reward.terms.power.weight: 0, reward.terms.smooth.weight: -0.005}
    over_fraction: [0.15, 0.6]

networks:
  actor: [256, 128, 128]
  critic: [256, 128, 128]
  normalize_steps: 0
  # Left to itself, the noise falls within a minute, and the robot then stops finding better recoveries.
  start_std: 0.5
  min_std: 0.5
  max_std: 0.6
  recovery_std: 1.8
ppo:
  gamma: 0.98
  lambda: 0.9
  clip: 0.25
  optimizer: muon
  epochs: 1
  minibatches: 8
  mirror: tied
  smoothness: 0.08
  smoothness_limit: 0.1
  balance_advantages: 0.5
  critic_learning_rate: 1e-3
  adaptation: {target_kl: 0.04, band: [0.7, 1.4]}
  anneal: {fraction: 0.55, final_std: 0.12}
rollout: {environments: 1024, steps: 16, shard_size: 64}
checkpoints: {every_updates: 100}

evaluation:
  every_steps: 0 # The last policy is the result.
  trials:
    push: {conditions: {push_m_s: 1.5}, min_upright: 0.9}
    slippery: {conditions: {friction: 0.2}}
    heavy: {conditions: {payload_kg: 8}}
    light: {conditions: {payload_kg: -8}}
    delay: {conditions: {delay_ms: 20}}
    stand: {conditions: {vx_m_s: 0}, max_speed_error_m_s: 0.02, max_single_support: 0.02}
    slow: {conditions: {vx_m_s: 0.1}, max_speed_error_m_s: 0.05}
    turn: {conditions: {vx_m_s: 0.3, yaw_rate_rad_s: 0.5}, max_yaw_rate_error_rad_s: 0.1}
