# The G1 task to put on a robot. The policy drives the legs and the waist, whatever the arms do.
extend: robust
robot: g1
steps: 84000000

control:
  joints: [legs, waist]
  # A deeper crouch and stiffer hips than Unitree's leave more to recover with.
  pose_rad: {hip_pitch: -0.25, knee: 0.55, ankle_pitch: -0.3, shoulder_pitch: 0.2, shoulder_roll: 0.2, elbow: 0.6}
  kp: {hip_pitch: 150, hip_roll: 150, waist: 150, waist_yaw: 200}
  kd: {hip_pitch: 3, hip_roll: 3, waist: 4}
# Most of the power at low speeds goes into stepping, so a slower cadence is a thriftier one.
gait: {period_base_s: 0.68}

commands: {vx_m_s: [-0.5, 1.05], vy_m_s: [-0.45, 0.45], yaw_rate_rad_s: [-1, 1], redraw_s: 5.3}

# Punches add so much noise to the reward that tracking needs more weight to be heard.
reward: {terms: {speed: {weight: 6}, swing_height: {target: 0.046}, power: {weight: -4}}}
# The waist makes a recovery last longer, and lighter legs show a rough action more.
ppo: {gamma: 0.984, smoothness: 0.04}

randomization:
  trunk_added_mass_kg: [-3, 10]
  # These span Unitree's model and the real motors.
  rotor_inertia_factor: [0.6, 2.6]
  joint_friction_factor: [0.05, 1.3]
  actuation_delay_ms: [0, 25]
  # Another program may move the arms, with gains as soft as it likes.
  wander: {step_rad: 0.25, reach_rad: 1.3}
  held_kp_factor: [0.14, 1.1]
  held_kd_factor: [0.4, 1.1]
  push: {interval_s: 6.1, speed_m_s: 1.8}
  punch: {interval_s: 4.5, force_n: [200, 700]}
  quiet_probability: 0.6

curricula:
  harden:
    from: {randomization.punch.force_n.min: 20, randomization.punch.force_n.max: 80, randomization.wander.step_rad: 0.05}
    over_fraction: [0.04, 0.18]
  # Recovery is learnt first, and fine tracking later in episodes that are left in peace.
  polish:
    from: {randomization.quiet_probability: 0.35}
    over_fraction: [0.4, 0.65]

evaluation:
  trials:
    push: {min_upright: 0.97}
    slippery: {min_upright: 1}
    heavy: {min_upright: 1}
    light: null
    delay: {conditions: {delay_ms: 40}, min_upright: 1}
    turn: {max_yaw_rate_error_rad_s: 0.05}
    fast: {conditions: {vx_m_s: 1}, max_speed_error_m_s: 0.07}
    sideways: {conditions: {vx_m_s: 0, vy_m_s: 0.3}, max_speed_error_m_s: 0.07}
