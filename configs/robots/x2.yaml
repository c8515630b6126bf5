# The AgiBot X2. Limits are AgiBot's; the pose and the legs' gains are those common in X2 training.
name: x2
model: x2.xml
imu_link: pelvis
left_foot: left_ankle_roll_link
right_foot: right_ankle_roll_link
trunk_links: [pelvis]
penalized_links:
  [left_hip_pitch_link, left_hip_roll_link, left_hip_yaw_link, left_knee_link,
   right_hip_pitch_link, right_hip_roll_link, right_hip_yaw_link, right_knee_link]

joints:
  - {name: left_hip_pitch_joint, role: hip_pitch, side: left, rest_rad: -0.248, kp: 120, kd: 5,
     torque_limit_nm: 120, speed_limit_rad_s: 11.936, mirror: right_hip_pitch_joint, mirror_sign: 1}
  - {name: left_hip_roll_joint, role: hip_roll, side: left, rest_rad: 0, kp: 120, kd: 5,
     torque_limit_nm: 120, speed_limit_rad_s: 11.936, mirror: right_hip_roll_joint, mirror_sign: -1}
  - {name: left_hip_yaw_joint, role: hip_yaw, side: left, rest_rad: 0, kp: 120, kd: 5,
     torque_limit_nm: 120, speed_limit_rad_s: 11.936, mirror: right_hip_yaw_joint, mirror_sign: -1}
  - {name: left_knee_joint, role: knee, side: left, rest_rad: 0.5303, kp: 150, kd: 5,
     torque_limit_nm: 120, speed_limit_rad_s: 11.936, mirror: right_knee_joint, mirror_sign: 1}
  - {name: left_ankle_pitch_joint, role: ankle_pitch, side: left, rest_rad: -0.2823, kp: 40, kd: 3,
     torque_limit_nm: 36, speed_limit_rad_s: 13.087, mirror: right_ankle_pitch_joint, mirror_sign: 1}
  - {name: left_ankle_roll_joint, role: ankle_roll, side: left, rest_rad: 0, kp: 30, kd: 2,
     torque_limit_nm: 24, speed_limit_rad_s: 15.077, mirror: right_ankle_roll_joint, mirror_sign: -1}
  - {name: right_hip_pitch_joint, role: hip_pitch, side: right, rest_rad: -0.248, kp: 120, kd: 5,
     torque_limit_nm: 120, speed_limit_rad_s: 11.936, mirror: left_hip_pitch_joint, mirror_sign: 1}
  - {name: right_hip_roll_joint, role: hip_roll, side: right, rest_rad: 0, kp: 120, kd: 5,
     torque_limit_nm: 120, speed_limit_rad_s: 11.936, mirror: left_hip_roll_joint, mirror_sign: -1}
  - {name: right_hip_yaw_joint, role: hip_yaw, side: right, rest_rad: 0, kp: 120, kd: 5,
     torque_limit_nm: 120, speed_limit_rad_s: 11.936, mirror: left_hip_yaw_joint, mirror_sign: -1}
  - {name: right_knee_joint, role: knee, side: right, rest_rad: 0.5303, kp: 150, kd: 5,
     torque_limit_nm: 120, speed_limit_rad_s: 11.936, mirror: left_knee_joint, mirror_sign: 1}
  - {name: right_ankle_pitch_joint, role: ankle_pitch, side: right, rest_rad: -0.2823, kp: 40, kd: 3,
     torque_limit_nm: 36, speed_limit_rad_s: 13.087, mirror: left_ankle_pitch_joint, mirror_sign: 1}
  - {name: right_ankle_roll_joint, role: ankle_roll, side: right, rest_rad: 0, kp: 30, kd: 2,
     torque_limit_nm: 24, speed_limit_rad_s: 15.077, mirror: left_ankle_roll_joint, mirror_sign: -1}

# The model has these welded at zero. Their gains are starting values, never tried on hardware.
frozen_joints:
  - {name: waist_yaw_joint, kp: 200, kd: 5, torque_limit_nm: 120}
  - {name: waist_pitch_joint, kp: 200, kd: 5, torque_limit_nm: 48}
  - {name: waist_roll_joint, kp: 200, kd: 5, torque_limit_nm: 48}
  - {name: head_yaw_joint, kp: 3, kd: 0.2, torque_limit_nm: 2.6}
  - {name: head_pitch_joint, kp: 3, kd: 0.2, torque_limit_nm: 0.6}
  - {name: left_shoulder_pitch_joint, kp: 40, kd: 2, torque_limit_nm: 36}
  - {name: left_shoulder_roll_joint, kp: 40, kd: 2, torque_limit_nm: 36}
  - {name: left_shoulder_yaw_joint, kp: 40, kd: 2, torque_limit_nm: 24}
  - {name: left_elbow_joint, kp: 40, kd: 2, torque_limit_nm: 24}
  - {name: left_wrist_yaw_joint, kp: 40, kd: 2, torque_limit_nm: 24}
  - {name: left_wrist_pitch_joint, kp: 10, kd: 0.5, torque_limit_nm: 4.8}
  - {name: left_wrist_roll_joint, kp: 10, kd: 0.5, torque_limit_nm: 4.8}
  - {name: right_shoulder_pitch_joint, kp: 40, kd: 2, torque_limit_nm: 36}
  - {name: right_shoulder_roll_joint, kp: 40, kd: 2, torque_limit_nm: 36}
  - {name: right_shoulder_yaw_joint, kp: 40, kd: 2, torque_limit_nm: 24}
  - {name: right_elbow_joint, kp: 40, kd: 2, torque_limit_nm: 24}
  - {name: right_wrist_yaw_joint, kp: 40, kd: 2, torque_limit_nm: 24}
  - {name: right_wrist_pitch_joint, kp: 10, kd: 0.5, torque_limit_nm: 4.8}
  - {name: right_wrist_roll_joint, kp: 10, kd: 0.5, torque_limit_nm: 4.8}
