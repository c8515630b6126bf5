# The G1 task to put on a robot: any direction, standing still, hard pushes and long delays, on
# little energy.
extend: x2-robust
robot: g1
steps: 48000000

gait: {period_base_s: 0.72, period_span_s: 0}
commands:
  vx_m_s: [-0.5, 1.15]
  vy_m_s: [-0.4, 0.4]
  redraw_s: 3
  stand_probability: 0.15
  straight_probability: 0.5
  slow_probability: 0.3

reward:
  terms:
    # Wide kernels keep a slope toward commands that the robot cannot follow yet.
    tracking_lin_vel: {weight: 3, std: 0.7}
    tracking_mean_lin_vel: {weight: 3, std: 0.25}
    tracking_mean_lin_vel_fine: {weight: 2.5, std: 0.07}
    tracking_ang_vel: null
    tracking_mean_ang_vel: {weight: 2.5, std: 0.45}
    tracking_mean_ang_vel_fine: {term: tracking_mean_ang_vel, weight: 1.2, std: 0.1}
    # Rhythm and thrift count only while the robot is not recovering from a push.
    feet_arc: {weight: 4, target: 0.045, std: 0.028, calm_gate_m_s: 0.5}
    contact: {weight: 1.8, calm_gate_m_s: 0.5}
    joint_pos: {weight: 0, target: 0.25, when: moving}
    feet_planted: {weight: 2.5, calm_gate_m_s: 0.4}
    feet_down: {weight: 2, std: 0.04, calm_gate_m_s: 0.4}
    # These have a slope from standing toward stepping, which slow commands need.
    periodic_force: {weight: 4, when: moving, calm_gate_m_s: 0.5}
    swing_pose: {term: joint_pos, weight: 4, target: 0.22, when: moving, calm_gate_m_s: 0.5}
    smooth: {term: action_rate, weight: -0.05}
    stand_still: {weight: -1}
    feet_lifted: {term: feet_swing_height, weight: -50, target: 0.03, shape: norm, cap: 0.08, when: standing, calm_gate_m_s: 0.4}
    joint_power: {weight: -0.05, calm_gate_m_s: 0.5, cap: 150}
    lin_vel_z: {weight: -0.5}
    ang_vel_xy: {weight: -0.08}
    base_height: {weight: -1, target: 0}
    hip_pos: {weight: -0.3}
    ankle_pos: {weight: -0.2}
    feet_lateral_deviation: {weight: -1}
    dof_vel: null
    feet_crossing: {target: 0.13}
    termination: {weight: -600}

randomization:
  friction: [0.16, 1.3]
  trunk_added_mass_kg: [-3, 9]
  trunk_com_offset_m: [-0.01, 0.01]
  kp_factor: [0.9, 1.1]
  motor_strength_factor: [0.9, 1.1]
  push: {interval_s: 11, speed_m_s: 1.6}
  actuation_delay_ms: [0, 42]
  sensor_delay_ms: 0
  encoder_offset_rad: [-0.01, 0.01]
  imu_tilt_bias_rad: [-0.01, 0.01]

curricula:
  # Stepping to the clock comes first: a robot that first learns to stand shuffles ever after.
  stand: {from: {commands.stand_probability: 0}, stages: 1, at_steps: [1200000]}
  # Slow commands come first too. They set the normaliser, so zero stays far from 0.1 m/s.
  speed:
    from: {commands.vx_m_s.min: -0.15, commands.vx_m_s.max: 0.3, commands.vy_m_s.min: -0.15, commands.vy_m_s.max: 0.15}
    over_steps: [2500000, 6000000]
  rhythm:
    from:
      randomization.actuation_delay_ms.max: 10
      randomization.friction.min: 0.5
      reward.terms.joint_pos.weight: 4
      reward.terms.contact.weight: 3
      reward.terms.contact.calm_gate_m_s: 1
      reward.terms.feet_arc.weight: 6
      reward.terms.feet_arc.calm_gate_m_s: 1
      reward.terms.termination.weight: -200
    over_steps: [2500000, 8000000]
  push: {raise_above: null, lower_below: null, over_steps: [3000000, 13000000]}
  thrift: {from: {reward.terms.joint_power.weight: 0}, stages: 20, over_steps: [6000000, 32000000]}
  polish:
    from:
      commands.straight_probability: 0.35
      reward.terms.periodic_force.weight: 0
      reward.terms.swing_pose.weight: 0
      reward.terms.smooth.weight: 0
    stages: 1
    at_steps: [22020000]
  # Falls drown out the finer rewards, so pushes become rare once they are mastered.
  calm: {from: {randomization.push.interval_s: 4}, stages: 1, at_steps: [26020000]}
  slow: {from: {commands.slow_probability: 0, commands.redraw_s: 5}, stages: 1, at_steps: [36900000]}

ppo: {epochs: 4, entropy: 0.0035, anneal: {fraction: 0.7, final_std: 0.1}}
rollout: {environments: 256}
evaluation:
  start_steps: 48000000
  trials:
    push: {min_upright: 0.97}
    slippery: {min_upright: 1}
    heavy: {min_upright: 1}
    light: null
    delay: {conditions: {delay_ms: 40}, min_upright: 1}
    turn: {max_yaw_rate_error_rad_s: 0.035}
    fast: {conditions: {vx_m_s: 1}, max_speed_error_m_s: 0.07}
    sideways: {conditions: {vx_m_s: 0, vy_m_s: 0.3}, max_speed_error_m_s: 0.07}
