# Describes the G1 PPO policy of Amazon's holosoma (Apache-2.0), for `stride adopt`.
robot: g1
rate_hz: 50
joints: [left_hip_pitch_joint, left_hip_roll_joint, left_hip_yaw_joint, left_knee_joint, left_ankle_pitch_joint,
  left_ankle_roll_joint, right_hip_pitch_joint, right_hip_roll_joint, right_hip_yaw_joint, right_knee_joint,
  right_ankle_pitch_joint, right_ankle_roll_joint, waist_yaw_joint, waist_roll_joint, waist_pitch_joint,
  left_shoulder_pitch_joint, left_shoulder_roll_joint, left_shoulder_yaw_joint, left_elbow_joint,
  left_wrist_roll_joint, left_wrist_pitch_joint, left_wrist_yaw_joint, right_shoulder_pitch_joint,
  right_shoulder_roll_joint, right_shoulder_yaw_joint, right_elbow_joint, right_wrist_roll_joint,
  right_wrist_pitch_joint, right_wrist_yaw_joint]
pose_rad: [-0.312, 0, 0, 0.669, -0.363, 0, -0.312, 0, 0, 0.669, -0.363, 0, 0, 0, 0, 0.2, 0.2, 0, 0.6, 0, 0, 0,
  0.2, -0.2, 0, 0.6, 0, 0, 0]
kp: [40.1792, 99.0984, 40.1792, 99.0984, 28.5012, 28.5012, 40.1792, 99.0984, 40.1792, 99.0984, 28.5012, 28.5012,
  40.1792, 28.5012, 28.5012, 14.2506, 14.2506, 14.2506, 14.2506, 14.2506, 16.7783, 16.7783, 14.2506, 14.2506,
  14.2506, 14.2506, 14.2506, 16.7783, 16.7783]
kd: [2.55789, 6.3088, 2.55789, 6.3088, 1.81445, 1.81445, 2.55789, 6.3088, 2.55789, 6.3088, 1.81445, 1.81445,
  2.55789, 1.81445, 1.81445, 0.907223, 0.907223, 0.907223, 0.907223, 0.907223, 1.06814, 1.06814, 0.907223,
  0.907223, 0.907223, 0.907223, 0.907223, 1.06814, 1.06814]
action_scale_rad: 0.25
inputs:
  - {name: actions}
  - {name: base_ang_vel, scale: 0.25}
  - {name: command, entries: [2, 0, 1]} # The yaw rate comes first.
  - {name: clock_cos}
  - {name: joint_pos}
  - {name: joint_vel, scale: 0.05}
  - {name: projected_gravity}
  - {name: clock_sin}
clock: {period_s: 1, standing: half_cycle}
commands: {vx_m_s: [-1, 1], vy_m_s: [-1, 1], yaw_rate_rad_s: [-1, 1]}
