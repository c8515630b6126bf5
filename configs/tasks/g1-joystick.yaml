# The G1 task to put on a robot: any direction, standing still, hard pushes and long delays, on
# little energy.
extend: x2-robust
robot: g1
steps: 22000000

gait: {period_base_s: 0.7}
commands: {vx_m_s: [-0.5, 1.1], vy_m_s: [-0.4, 0.4], stand_probability: 0.12}

reward:
  terms:
    tracking_mean_lin_vel: {weight: 3, std: 0.22}
    tracking_mean_lin_vel_fine: {term: tracking_mean_lin_vel, weight: 2, std: 0.08}
    tracking_mean_ang_vel: {weight: 1, std: 0.15}
    base_height: {weight: -1, target: 0}
    feet_arc: {weight: 2, target: 0.05, std: 0.03}
    feet_crossing: {target: 0.14}
    joint_power: {weight: -0.012}

randomization:
  friction: [0.12, 1.3]
  trunk_added_mass_kg: [-3, 9]
  trunk_com_offset_m: [-0.01, 0.01]
  kp_factor: [0.9, 1.1]
  motor_strength_factor: [0.9, 1.1]
  push: {interval_s: 4}
  actuation_delay_ms: [0, 42]
  sensor_delay_ms: 0
  encoder_offset_rad: [-0.01, 0.01]
  imu_tilt_bias_rad: [-0.01, 0.01]

ppo: {anneal: {final_std: 0.15}}
evaluation:
  start_steps: 22000000
  every_steps: 2000000
  every_steps_once_passed: 2000000
  trials:
    push: {min_upright: 0.97}
    slippery: {min_upright: 1}
    heavy: {min_upright: 1}
    light: null
    delay: {conditions: {delay_ms: 40}, min_upright: 1}
    turn: {max_yaw_rate_error_rad_s: 0.035}
    fast: {conditions: {vx_m_s: 1}, max_speed_error_m_s: 0.07}
    sideways: {conditions: {vx_m_s: 0, vy_m_s: 0.3}, max_speed_error_m_s: 0.07}
