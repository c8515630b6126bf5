# The quickest way to a walking X2: forward only, with light pushes. For a real robot, use x2-robust.
robot: x2
steps: 3000000

control: {action_scale_rad: 0.25, full_torque_speed_fraction: 0.5}
# Every test of a policy runs at 500 Hz, with all collisions and nothing welded.
physics: {rate_hz: 200, collisions: soles, welded_joints: [wrists, head]}
episode: {fall_tilt_deg: 45, fall_height_fraction: 0.7}

# One brisk cadence is learnt sooner than one that slows with the command.
gait: {period_base_s: 0.52, period_span_s: 0}

observation:
  history: 3
  noise_level: 0.3
  actor:
    - {name: base_ang_vel, scale: 0.25, noise: 0.2}
    - {name: projected_gravity, noise: 0.05}
    - {name: command, scale: [2, 2, 0.25]}
    - {name: joint_pos, noise: 0.01}
    - {name: joint_vel, scale: 0.05, noise: 1.5}
    - {name: actions}
    - {name: gait_phase}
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

commands: {vx_m_s: [0.1, 0.5]}

reward:
  scale: 5
  terms:
    tracking_lin_vel: {weight: 1}
    tracking_ang_vel: {weight: 0.8}
    tracking_mean_lin_vel: {weight: 1.5, std: 0.15}
    lin_vel_z: {weight: -2}
    ang_vel_xy: {weight: -0.16}
    orientation: {weight: -1}
    base_height: {weight: -3, target: 0.62}
    dof_acc: {weight: -2.5e-7}
    dof_vel: {weight: -1e-3}
    dof_pos_limits: {weight: -5}
    hip_pos: {weight: -0.5}
    ankle_pos: {weight: -1}
    action_rate: {weight: -0.01}
    feet_arc: {weight: 4, target: 0.06, std: 0.04, when: moving}
    contact: {weight: 0.5, when: moving}
    contact_no_vel: {weight: -0.1}
    feet_lateral_deviation: {weight: -2}
    feet_crossing: {weight: -5, target: 0.17}
    roll_outward: {weight: -0.05}
    alive: {weight: 0.5}
    termination: {weight: -20}

randomization:
  friction: [0.4, 1.25]
  trunk_added_mass_kg: [-2, 2]
  trunk_com_offset_m: [-0.02, 0.02]
  # Without these, so short a run keeps its speed on this one model only.
  held_kp_factor: [0.8, 2.5]
  rotor_inertia_factor: [0.7, 1.3]
  joint_friction_factor: [0.5, 1.3]
  start_joint_offset_rad: [-0.02, 0.02]
  start_velocity_m_s: [-0.2, 0.2]
  push: {interval_s: 4, speed_m_s: 0.5}

curricula:
  push:
    from: {randomization.push.speed_m_s: 0.1}
    stages: 4
    episodes: 50
    raise_above: {tracking: 0.6, alive: 0.9}
    lower_below: {tracking: 0.3, alive: 0.5}

networks: {actor: [128, 64], critic: [128, 128], start_std: 0.6}
ppo:
  gamma: 0.97
  lambda: 0.9
  clip: 0.3
  entropy: 0.003
  epochs: 1 # Simulating a new step costs no more than learning from an old one again.
  minibatches: 8
  mirror: tied
  smoothness: 0.04
  critic_learning_rate: 1e-3
  adaptation: {target_kl: 0.06, band: [0.7, 1.4]}
  anneal: {fraction: 0.8, final_std: 0.15}
rollout: {environments: 64, steps: 32, shard_size: 16}
evaluation: {start_steps: 400000, every_steps: 60000, every_steps_once_passed: 1500000}
checkpoints: {every_updates: 250}
