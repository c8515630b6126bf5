# The X2 task to put on a robot: it stands, turns and sidesteps, on an imperfect machine, under hard
# pushes.
extend: x2-walk
steps: 24000000

control: {full_torque_speed_fraction: 0.8}
# Hard pushes call for steps that cross, so the legs must be able to hit each other.
physics: {collisions: all}
observation: {history: 5, noise_level: 0.6}

commands:
  vx_m_s: [-0.3, 0.6]
  vy_m_s: [-0.25, 0.25]
  yaw_rate_rad_s: [-0.8, 0.8]
  redraw_s: 5
  deadband_m_s: 0.08
  stand_probability: 0.2
  straight_probability: 0.4

reward:
  terms:
    tracking_lin_vel: {weight: 1.5, std: 0.4}
    tracking_ang_vel: {weight: 1, std: 0.4}
    tracking_mean_lin_vel: {weight: 2.5, std: 0.22}
    tracking_mean_lin_vel_fine: {term: tracking_mean_lin_vel, weight: 1.5, std: 0.08}
    tracking_mean_ang_vel: {weight: 0.7, std: 0.2}
    # Stepping must pay well, or at slow commands the robot would rather stand.
    feet_arc: {weight: 2.5, std: 0.03}
    contact: {weight: 1.2}
    feet_planted: {weight: 1.5, when: standing}
    feet_down: {term: feet_arc, weight: 3, target: 0, std: 0.025, when: standing}
    no_sway: {term: tracking_lin_vel, weight: 1.5, std: 0.1, when: standing}
    stand_still: {weight: -0.3}
    action_rate: {weight: -0.015}
    target_limits: {weight: -0.3}
    alive: {weight: 2}
    termination: {weight: -200}

randomization:
  friction: [0.12, 2]
  trunk_added_mass_kg: [-8, 8]
  trunk_com_offset_m: [-0.02, 0.02]
  link_com_offset_m: [-0.001, 0.001]
  link_mass_factor: [0.995, 1.005]
  kp_factor: [0.85, 1.15]
  kd_factor: [0.85, 1.15]
  motor_strength_factor: [0.85, 1.15]
  start_joint_factor: [0.99, 1.01]
  start_position_m: [-0.05, 0.05]
  start_spin_rad_s: [-0.02, 0.02]
  contact_compliance_s: [0, 0.002]
  restitution: [0, 0.01]
  actuation_delay_ms: [0, 20]
  sensor_delay_ms: [0, 3]
  encoder_offset_rad: [-0.015, 0.015]
  gyro_bias_rad_s: [-0.02, 0.02]
  imu_tilt_bias_rad: [-0.015, 0.015]
  push: {interval_s: 3, speed_m_s: 1.5}
  kick: {interval_s: 2, speed_m_s: 0.02, spin_rad_s: 0.005}

curricula:
  push:
    from: {randomization.push.speed_m_s: 0.2}
    stages: 13
    episodes: 60
    raise_above: {tracking: 0.22, alive: 0.5}
    lower_below: {tracking: 0.05, alive: 0.15}

networks: {actor: [256, 128, 128], critic: [256, 128, 128]}
ppo:
  gamma: 0.98
  lambda: 0.92
  clip: 0.25
  entropy: 0.004
  epochs: 3
  minibatches: 6
  adaptation: {target_kl: 0.035}
  anneal: {fraction: 0.6, final_std: 0.15}
rollout: {environments: 192, steps: 24, shard_size: 32}
checkpoints: {every_updates: 500}
evaluation:
  start_steps: 22000000
  every_steps: 2000000
  every_steps_once_passed: 2000000
  trials:
    push: {conditions: {push_m_s: 1.5}, min_upright: 0.9}
    slippery: {conditions: {friction: 0.2}}
    heavy: {conditions: {payload_kg: 8}}
    light: {conditions: {payload_kg: -8}}
    delay: {conditions: {delay_ms: 20}}
    stand: {conditions: {vx_m_s: 0}, max_speed_error_m_s: 0.02, max_single_support: 0.02}
    slow: {conditions: {vx_m_s: 0.1}, max_speed_error_m_s: 0.05}
    turn: {conditions: {vx_m_s: 0.3, yaw_rate_rad_s: 0.5}, max_yaw_rate_error_rad_s: 0.1}
