# This task goes on training a policy that walks already. It suits any gait, since no term needs a clock. A policy
# from `stride adopt` carries this task, with its own robot, joints, inputs, commands and network.
robot: g1
steps: 5000000

control: {torque_limit_factor: 1}
physics: {rate_hz: 200}
episode: {random_start_phase: true, fall_tilt_deg: 55, fall_height_fraction: 0.6}

observation:
  history: 3
  noise_level: 0.5
  actor:
    - {name: base_ang_vel, scale: 0.25, noise: 0.2}
    - {name: projected_gravity, noise: 0.05}
    - {name: command}
    - {name: joint_pos, noise: 0.01}
    - {name: joint_vel, scale: 0.05, noise: 1.5}
    - {name: actions}
  critic:
    - {name: base_lin_vel, scale: 2}
    - {name: base_ang_vel, scale: 0.25}
    - {name: projected_gravity}
    - {name: command}
    - {name: joint_pos}
    - {name: joint_vel, scale: 0.05}
    - {name: feet_height, scale: 10}
    - {name: feet_contact}
    - {name: mean_velocity_error, scale: 2}

commands: {vx_m_s: [-0.5, 1], vy_m_s: [-0.3, 0.3], yaw_rate_rad_s: [-0.5, 0.5], redraw_s: 5, stand_probability: 0.15}

reward:
  terms:
    alive: {weight: 2}
    termination: {weight: -200}
    tracking_lin_vel: {weight: 1.5, std: 0.5, frame: yaw}
    tracking_mean_lin_vel: {weight: 3, std: 0.2}
    tracking_mean_ang_vel: {weight: 1.5, std: 0.25}
    single_stance: {weight: 3, when: moving}
    feet_planted: {weight: 0.5, when: standing}
    orientation: {weight: -5}
    joint_deviation: {weight: -0.1}
    contact_no_vel: {weight: -0.3}
    action_rate: {weight: -0.03}
    joint_power: {weight: -0.003}

randomization:
  friction: [0.4, 1.2]
  link_mass_factor: [0.9, 1.1]
  kp_factor: [0.9, 1.1]
  start_joint_offset_rad: [-0.02, 0.02]
  actuation_delay_ms: [0, 20]
  push: {interval_s: 5.3, speed_m_s: 0.5}

networks: {actor: [256, 128], critic: [256, 128], start_std: 0.2}
ppo: {gamma: 0.98, epochs: 2, entropy: 0, learning_rate: 2e-4, critic_learning_rate: 1e-3, adaptation: {target_kl: 0.01}}
rollout: {environments: 256, steps: 24}
evaluation: {every_steps: 1000000}
