# The G1 task to put on a robot: any direction, standing still, hard pushes and long delays, on
# little energy.
extend: x2-robust
robot: g1
steps: 88000000

# Most of the power at low speeds goes into stepping, so a slow cadence is a thrifty one.
gait: {period_base_s: 0.84, period_span_s: 0}
# With a random start, pushes meet every phase of the gait. A deep lunge is not a fall.
episode: {random_start_phase: true, fall_tilt_deg: 55, fall_height_fraction: 0.62}
observation:
  noise_level: 0.45
  critic:
    - {name: base_lin_vel, scale: 2}
    - {name: base_ang_vel, scale: 0.25}
    - {name: projected_gravity}
    - {name: command, scale: [2, 2, 0.25]}
    - {name: joint_pos}
    - {name: joint_vel, scale: 0.05}
    - {name: actions}
    - {name: gait_phase}
    - {name: base_height, scale: 5}
    - {name: feet_height, scale: 10}
    - {name: feet_contact}
    - {name: feet_air_time}
    - {name: mean_velocity_error, scale: 2}
    - {name: friction}
    - {name: added_mass, scale: 0.1}
    - {name: delay}

commands:
  vx_m_s: [-0.5, 1.15]
  vy_m_s: [-0.4, 0.4]
  yaw_rate_rad_s: [-0.9, 0.9]
  redraw_s: 3
  stand_probability: 0.15
  straight_probability: 0.33
  slow_probability: 0.25

reward:
  scale: 3
  terms:
    # Wide kernels keep a slope toward commands that the robot cannot follow yet.
    tracking_lin_vel: {weight: 3, std: 0.7}
    tracking_mean_lin_vel: {weight: 5, std: 0.25}
    tracking_mean_lin_vel_fine: {weight: 5.5, std: 0.07}
    exact_speed: {term: tracking_mean_lin_vel, weight: 6, std: 0.11}
    last_speed: {term: tracking_mean_lin_vel, weight: 1, std: 0.1}
    tracking_ang_vel: null
    tracking_mean_ang_vel: {weight: 4.5, std: 0.4}
    tracking_mean_ang_vel_fine: {term: tracking_mean_ang_vel, weight: 2.5, std: 0.13}
    exact_turn: {term: tracking_mean_ang_vel, weight: 6, std: 0.17}
    # Rhythm and thrift count only while the robot is not recovering from a push.
    feet_arc: {weight: 4, target: 0.036, std: 0.028, calm_gate_m_s: 0.5}
    contact: {weight: 1.8, calm_gate_m_s: 0.5}
    feet_planted: {weight: 3.5, calm_gate_m_s: 0.4}
    feet_down: {weight: 3, std: 0.04, calm_gate_m_s: 0.4}
    # These have a slope from standing toward stepping, which slow commands need.
    periodic_force: {weight: 10, when: moving, calm_gate_m_s: 0.5}
    joint_pos: {weight: 2.5, target: 0.2, when: moving, calm_gate_m_s: 0.5}
    swing_pose: {term: joint_pos, weight: 4, target: 0.2, when: moving, calm_gate_m_s: 0.5}
    clearance: {term: feet_arc, weight: 7, target: 0.036, std: 0.02, when: moving, calm_gate_m_s: 0.5}
    smooth: {term: action_rate, weight: -0.1, calm_gate_m_s: 0.5}
    stand_still: {weight: -1, calm_gate_m_s: 0.5}
    feet_lifted: {term: feet_swing_height, weight: -60, target: 0.03, shape: norm, cap: 0.08, when: standing, calm_gate_m_s: 0.4}
    joint_power: {weight: -0.075, calm_gate_m_s: 0.5, cap: 150}
    frugal: {term: joint_power, weight: -0.05, calm_gate_m_s: 0.5, cap: 120}
    last_power: {term: joint_power, weight: -0.06, calm_gate_m_s: 0.5, cap: 120}
    lin_vel_z: {weight: -0.5}
    ang_vel_xy: {weight: -0.06}
    base_height: {weight: -1, target: 0}
    hip_pos: {weight: -0.2}
    ankle_pos: {weight: -0.2}
    feet_lateral_deviation: {weight: -0.5}
    dof_vel: null
    feet_crossing: {target: 0.13, calm_gate_m_s: 0.7}
    alive: {weight: 5}
    termination: {weight: -1200}

randomization:
  friction: [0.16, 1.2]
  trunk_added_mass_kg: [-3, 9]
  trunk_com_offset_m: [-0.01, 0.01]
  kp_factor: [0.9, 1.1]
  motor_strength_factor: [0.9, 1.1]
  push: {interval_s: 6.1, speed_m_s: 1.75}
  actuation_delay_ms: [0, 42]
  sensor_delay_ms: 0
  encoder_offset_rad: [-0.01, 0.01]
  imu_tilt_bias_rad: [-0.01, 0.01]

curricula:
  # Stepping to the clock comes first: a robot that first learns to stand shuffles ever after.
  stand: {from: {commands.stand_probability: 0}, stages: 1, at_steps: [1600000]}
  # Slow commands come first too. They set the normaliser, so zero stays far from 0.1 m/s.
  speed:
    from:
      commands.vx_m_s.min: -0.15
      commands.vx_m_s.max: 0.3
      commands.vy_m_s.min: -0.15
      commands.vy_m_s.max: 0.15
      commands.slow_probability: 0
      reward.terms.tracking_mean_lin_vel.weight: 3
      reward.terms.tracking_mean_lin_vel_fine.weight: 2.5
    over_steps: [2500000, 6000000]
  rhythm:
    from:
      randomization.actuation_delay_ms.max: 10
      randomization.friction.min: 0.5
      reward.terms.joint_pos.weight: 4
      reward.terms.joint_pos.target: 0.25
      reward.terms.joint_pos.calm_gate_m_s: 2
      reward.terms.contact.weight: 3
      reward.terms.contact.calm_gate_m_s: 1
      reward.terms.feet_arc.weight: 6
      reward.terms.feet_arc.calm_gate_m_s: 1
      reward.terms.termination.weight: -300
    over_steps: [2500000, 8000000]
  push: {raise_above: null, lower_below: null, over_steps: [4000000, 16000000]}
  thrift:
    from: {reward.terms.joint_power.weight: 0, reward.terms.smooth.weight: 0}
    stages: 20
    over_steps: [8000000, 45000000]
  # A robot that has learnt to stand does so at slow commands too, until stepping pays better.
  slow:
    from:
      commands.redraw_s: 4
      reward.terms.periodic_force.weight: 7
      reward.terms.swing_pose.weight: 0
      reward.terms.feet_planted.weight: 7
      reward.terms.feet_down.weight: 9
      reward.terms.feet_lifted.weight: -150
    stages: 1
    at_steps: [27700000]
  # Falls drown out the finer rewards, so pushes become rarer once they are mastered.
  calm:
    from: {randomization.push.interval_s: 3.7, reward.terms.frugal.weight: 0, reward.terms.exact_speed.weight: 0}
    stages: 1
    at_steps: [43000000]
  # A thrifty robot cuts its turns short.
  turn: {from: {reward.terms.exact_turn.weight: 0}, stages: 1, at_steps: [60000000]}
  # Exact speed comes last. Asked for sooner, it costs too much energy.
  finish:
    from:
      commands.straight_probability: 0.4
      reward.terms.last_speed.weight: 0
      reward.terms.last_power.weight: 0
      reward.terms.clearance.target: 0.042
      reward.terms.feet_arc.target: 0.04
    stages: 1
    at_steps: [83000000]

networks: {critic: [256, 192, 128]}
ppo: {epochs: 4, entropy: 0.003, anneal: {fraction: 0.75, final_std: 0.1}}
rollout: {environments: 384}
evaluation:
  start_steps: 88000000
  trials:
    push: {min_upright: 0.97}
    slippery: {min_upright: 1}
    heavy: {min_upright: 1}
    light: null
    delay: {conditions: {delay_ms: 40}, min_upright: 1}
    turn: {max_yaw_rate_error_rad_s: 0.035}
    fast: {conditions: {vx_m_s: 1}, max_speed_error_m_s: 0.07}
    sideways: {conditions: {vx_m_s: 0, vy_m_s: 0.3}, max_speed_error_m_s: 0.07}
