# The G1 task to put on a robot. The policy drives the legs and the waist, whatever the arms do.
extend: robust
robot: g1
steps: 136000000

control:
  joints: [legs, waist]
  # A deeper crouch and stiffer hips than Unitree's leave more to recover with.
  pose_rad: {hip_pitch: -0.34, knee: 0.72, ankle_pitch: -0.38, shoulder_pitch: 0.2, shoulder_roll: 0.2, elbow: 0.6}
  kp: {hip_pitch: 150, hip_roll: 150, waist: 150, waist_yaw: 200}
  kd: {hip_pitch: 3, hip_roll: 3, waist: 4}
# Wandering arms would lean on the body all the time, which slows training by a third. Tests have every collision.
physics: {collisions: legs}
# Most of the power at low speeds goes into stepping, so a slower cadence is a thriftier one.
gait: {period_base_s: 0.7}

commands: {vx_m_s: [-0.5, 1.05], vy_m_s: [-0.45, 0.45], yaw_rate_rad_s: [-1, 1], redraw_s: 5.3}

# Punches add so much noise to the reward that the other terms need more weight to be heard.
reward:
  terms:
    termination: {weight: -2200}
    speed: {weight: 6}
    turn: {weight: 3.5}
    swing_height: {weight: 7, target: 0.048}
    power: {weight: -6.5}

randomization:
  trunk_added_mass_kg: [-3, 9]
  # These span Unitree's model and the real motors.
  rotor_inertia_factor: [0.6, 2.6]
  joint_friction_factor: [0.05, 1.3]
  actuation_delay_ms: [0, 24]
  # Another program may move the arms, with gains as soft as it likes.
  wander: {step_rad: 0.25, reach_rad: 1.3}
  held_kp_factor: [0.14, 1.1]
  held_kd_factor: [0.4, 1.1]
  push: {interval_s: 6.1, speed_m_s: 1.8}
  # A punch on a foot or a hand spins the whole robot, and causes most falls.
  punch: {interval_s: 3, force_n: [250, 620], extremity_probability: 0.6}

curricula:
  harden:
    from: {randomization.punch.force_n.min: 20, randomization.punch.force_n.max: 80, randomization.wander.step_rad: 0.05}
    over_fraction: [0.035, 0.11]

# The waist makes a recovery last longer, and lighter legs show a rough action more.
ppo: {gamma: 0.984, smoothness: 0.18}
rollout: {environments: 2048}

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
