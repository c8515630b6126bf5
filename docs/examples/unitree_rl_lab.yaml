# Describes the G1 velocity policy of Unitree's unitree_rl_lab (Apache-2.0), for `stride adopt`.
robot: g1
rate_hz: 50
joints: [left_hip_pitch_joint, right_hip_pitch_joint, waist_yaw_joint, left_hip_roll_joint,
  right_hip_roll_joint, waist_roll_joint, left_hip_yaw_joint, right_hip_yaw_joint, waist_pitch_joint,
  left_knee_joint, right_knee_joint, left_shoulder_pitch_joint, right_shoulder_pitch_joint,
  left_ankle_pitch_joint, right_ankle_pitch_joint, left_shoulder_roll_joint, right_shoulder_roll_joint,
  left_ankle_roll_joint, right_ankle_roll_joint, left_shoulder_yaw_joint, right_shoulder_yaw_joint,
  left_elbow_joint, right_elbow_joint, left_wrist_roll_joint, right_wrist_roll_joint, left_wrist_pitch_joint,
  right_wrist_pitch_joint, left_wrist_yaw_joint, right_wrist_yaw_joint]
pose_rad: [-0.1, -0.1, 0, 0, 0, 0, 0, 0, 0, 0.3, 0.3, 0.3, 0.3, -0.2, -0.2, 0.25, -0.25, 0, 0, 0, 0, 0.97, 0.97,
  0.15, -0.15, 0, 0, 0, 0]
kp: [100, 100, 200, 100, 100, 200, 100, 100, 200, 150, 150, 40, 40, 40, 40, 40, 40, 40, 40, 40, 40, 40, 40, 40,
  40, 40, 40, 40, 40]
kd: [2, 2, 5, 2, 2, 5, 2, 2, 5, 4, 4, 10, 10, 2, 2, 10, 10, 2, 2, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10]
action_scale_rad: 0.25
inputs:
  - {name: base_ang_vel, scale: 0.2}
  - {name: projected_gravity}
  - {name: command}
  - {name: joint_pos}
  - {name: joint_vel, scale: 0.05}
  - {name: actions}
history: 5
history_order: by_term
commands: {vx_m_s: [-0.5, 1], vy_m_s: [-0.3, 0.3], yaw_rate_rad_s: [-0.2, 0.2]}
