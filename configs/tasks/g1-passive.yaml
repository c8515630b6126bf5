# The baseline controller, led by a compass gait that needs no motor. It pays for energy as the
# baseline does.
extend: g1-baseline

reference: {compass_slope_rad: 0.0525, lift_m: 0.045}
gait: {period_base_s: 0.8, period_span_s: 0, stance_fraction: 0.58}

observation:
  actor:
    - {name: base_lin_vel_world, scale: 2, noise: 0.1}
    - {name: base_ang_vel_world, scale: 0.25, noise: 0.2}
    - {name: projected_gravity, noise: 0.05}
    - {name: command, scale: [2, 2, 0.25]}
    - {name: joint_pos, noise: 0.01}
    - {name: joint_vel, scale: 0.05, noise: 1.5}
    - {name: actions}
    - {name: gait_phase}
    - {name: com_error, scale: 10, noise: 0.005}
    - {name: feet_error, scale: 10, noise: 0.005}
    - {name: joint_pos_error, noise: 0.01}
    - {name: joint_vel_error, scale: 0.05, noise: 1.5}
  critic:
    - {name: base_lin_vel, scale: 2}
    - {name: base_ang_vel, scale: 0.25}
    - {name: projected_gravity}
    - {name: command, scale: [2, 2, 0.25]}
    - {name: joint_pos}
    - {name: joint_vel, scale: 0.05}
    - {name: actions}
    - {name: gait_phase}
    - {name: com_error, scale: 10}
    - {name: feet_error, scale: 10}
    - {name: feet_height, scale: 10}
    - {name: feet_air_time}
    - {name: mean_velocity_error, scale: 2}

reward:
  terms:
    tracking_mean_lin_vel: {weight: 12}
    mimic_com: {weight: 0.5, std: 0.05}
    mimic_feet: {weight: 5, std: 0.05}
    mimic_joint_pos: {weight: 2, std: 0.4}
    mimic_joint_vel: {weight: 5, std: 2.5}
    # The reference sets the rhythm and the pose.
    contact: {weight: 1.5}
    joint_deviation: null
    feet_air_time: null
    feet_planted: null
    feet_swing_height: null
    single_stance: null

curricula: {track: null}

# Its rewards come at once, so a short horizon learns sooner.
ppo: {gamma: 0.96}
