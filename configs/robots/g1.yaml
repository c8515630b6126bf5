# The Unitree G1 with 12 joints. Limits, pose and gains are Unitree's.
name: g1
model: g1.xml
imu_link: pelvis
left_foot: left_ankle_roll_link
right_foot: right_ankle_roll_link
trunk_links: [pelvis]
penalized_links:
  [left_hip_pitch_link, left_hip_roll_link, left_hip_yaw_link, left_knee_link,
   right_hip_pitch_link, right_hip_roll_link, right_hip_yaw_link, right_knee_link]

joints:
  - {name: left_hip_pitch_joint, role: hip_pitch, side: left, rest_rad: -0.1, kp: 100, kd: 2,
     torque_limit_nm: 88, speed_limit_rad_s: 32, mirror: right_hip_pitch_joint, mirror_sign: 1}
  - {name: left_hip_roll_joint, role: hip_roll, side: left, rest_rad: 0, kp: 100, kd: 2,
     torque_limit_nm: 139, speed_limit_rad_s: 20, mirror: right_hip_roll_joint, mirror_sign: -1}
  - {name: left_hip_yaw_joint, role: hip_yaw, side: left, rest_rad: 0, kp: 100, kd: 2,
     torque_limit_nm: 88, speed_limit_rad_s: 32, mirror: right_hip_yaw_joint, mirror_sign: -1}
  - {name: left_knee_joint, role: knee, side: left, rest_rad: 0.3, kp: 150, kd: 4,
     torque_limit_nm: 139, speed_limit_rad_s: 20, mirror: right_knee_joint, mirror_sign: 1}
  - {name: left_ankle_pitch_joint, role: ankle_pitch, side: left, rest_rad: -0.2, kp: 40, kd: 2,
     torque_limit_nm: 50, speed_limit_rad_s: 37, mirror: right_ankle_pitch_joint, mirror_sign: 1}
  - {name: left_ankle_roll_joint, role: ankle_roll, side: left, rest_rad: 0, kp: 40, kd: 2,
     torque_limit_nm: 50, speed_limit_rad_s: 37, mirror: right_ankle_roll_joint, mirror_sign: -1}
  - {name: right_hip_pitch_joint, role: hip_pitch, side: right, rest_rad: -0.1, kp: 100, kd: 2,
     torque_limit_nm: 88, speed_limit_rad_s: 32, mirror: left_hip_pitch_joint, mirror_sign: 1}
  - {name: right_hip_roll_joint, role: hip_roll, side: right, rest_rad: 0, kp: 100, kd: 2,
     torque_limit_nm: 139, speed_limit_rad_s: 20, mirror: left_hip_roll_joint, mirror_sign: -1}
  - {name: right_hip_yaw_joint, role: hip_yaw, side: right, rest_rad: 0, kp: 100, kd: 2,
     torque_limit_nm: 88, speed_limit_rad_s: 32, mirror: left_hip_yaw_joint, mirror_sign: -1}
  - {name: right_knee_joint, role: knee, side: right, rest_rad: 0.3, kp: 150, kd: 4,
     torque_limit_nm: 139, speed_limit_rad_s: 20, mirror: left_knee_joint, mirror_sign: 1}
  - {name: right_ankle_pitch_joint, role: ankle_pitch, side: right, rest_rad: -0.2, kp: 40, kd: 2,
     torque_limit_nm: 50, speed_limit_rad_s: 37, mirror: left_ankle_pitch_joint, mirror_sign: 1}
  - {name: right_ankle_roll_joint, role: ankle_roll, side: right, rest_rad: 0, kp: 40, kd: 2,
     torque_limit_nm: 50, speed_limit_rad_s: 37, mirror: left_ankle_roll_joint, mirror_sign: -1}
