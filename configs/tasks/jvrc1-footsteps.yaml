# One JVRC-1 policy for every kind of footstep plan, stairs included, on an imperfect machine.
robot: jvrc1
steps: 16000000

control: {rate_hz: 40, action_scale_rad: 0.3, stiffness_factor: 2, damping_factor: 0.7}
physics: {rate_hz: 200}
episode: {length_s: 16.5, fall_tilt_deg: 45, fall_height_fraction: 0.65, fall_off_plan_m: 0.45}
gait: {period_base_s: 1.2, period_span_s: 0, stance_fraction: 0.6}

observation:
  history: 2
  noise_level: 0.5
  actor:
    - {name: base_ang_vel, scale: 0.25, noise: 0.2}
    - {name: projected_gravity, noise: 0.03}
    - {name: footsteps, scale: 3, noise: 0.01}
    - {name: footstep_lifts}
    - {name: joint_pos, noise: 0.01}
    - {name: joint_vel, scale: 0.1, noise: 0.5}
    - {name: actions}
    - {name: gait_phase}
  critic:
    - {name: base_lin_vel, scale: 2}
    - {name: base_ang_vel, scale: 0.25}
    - {name: projected_gravity}
    - {name: footsteps, scale: 3}
    - {name: footstep_lifts}
    - {name: joint_pos}
    - {name: joint_vel, scale: 0.1}
    - {name: actions}
    - {name: gait_phase}
    - {name: base_height, scale: 5}
    - {name: footstep_errors, scale: 10}
    - {name: feet_contact}
    - {name: friction}
    - {name: added_mass, scale: 0.1}

commands:
  footsteps:
    modes:
      {forward: 1, backward: 0.7, sideways: 1, standing: 0.7, curved: 1, mixed: 2, stairs_up: 1.5, stairs_down: 1.5, uneven: 1.5}
    forward_m: [0.1, 0.35]
    backward_m: [0.05, 0.15]
    width_m: [0.15, 0.36]
    max_turn_rad: 0.3
    rise_m: [0, 0.12]
    tread_m: [0.28, 0.34]

reward:
  scale: 5
  terms:
    swing_foot: {weight: 3, std: 0.1}
    stance_foot: {weight: 1, std: 0.1, when: moving}
    on_the_spot: {term: stance_foot, weight: 1.5, std: 0.025}
    feet_heading: {weight: -4}
    root_heading: {weight: 0.5}
    contact: {weight: 0.6}
    contact_no_vel: {weight: -0.3}
    orientation: {weight: -6}
    ang_vel_xy: {weight: -0.1}
    # A plan is checked from where the base says the feet are, so standing keeps the rest pose.
    stand_still: {weight: -0.6, when: standing}
    standing_height: {term: base_height, weight: -100, when: standing, cap: 0.01}
    # It cannot step out of a lean while it stands, so it must not let one begin.
    standing_calm: {term: tracking_lin_vel, weight: 1.5, std: 0.1, when: standing}
    joint_power: {weight: -0.001}
    dof_acc: {weight: -2.5e-7}
    dof_pos_limits: {weight: -5}
    target_limits: {weight: -0.3}
    action_rate: {weight: -0.02}
    collision: {weight: -1}
    alive: {weight: 1}
    termination: {weight: -200}

randomization:
  friction: [0.5, 1.25]
  trunk_added_mass_kg: [-3, 5]
  trunk_com_offset_m: [-0.01, 0.01]
  kp_factor: [0.9, 1.1]
  kd_factor: [0.9, 1.1]
  motor_strength_factor: [0.9, 1.1]
  start_joint_offset_rad: [-0.03, 0.03]
  start_position_m: [-0.02, 0.02]
  start_velocity_m_s: [-0.09, 0.09]
  start_spin_rad_s: [-0.08, 0.08]
  actuation_delay_ms: [0, 15]
  encoder_offset_rad: [-0.003, 0.003]
  gyro_bias_rad_s: [-0.02, 0.02]
  imu_tilt_bias_rad: [-0.005, 0.005]
  kick: {interval_s: 2.3, speed_m_s: 0.12, spin_rad_s: 0.08}

curricula:
  rise: {from: {commands.footsteps.rise_m.max: 0}, stages: 12, over_steps: [1000000, 4000000]}

networks: {actor: [256, 128], critic: [256, 128], start_std: 0.4}
ppo:
  gamma: 0.982
  lambda: 0.9
  clip: 0.25
  entropy: 0.008
  minibatches: 6
  mirror: tied
  critic_learning_rate: 1e-3
  adaptation: {target_kl: 0.04, band: [0.7, 1.4]}
  anneal: {fraction: 0.7, final_std: 0.1}
rollout: {environments: 128, steps: 32, shard_size: 32}
evaluation: {start_steps: 16000000, every_steps: 4000000, every_steps_once_passed: 4000000}
checkpoints: {every_updates: 250}
