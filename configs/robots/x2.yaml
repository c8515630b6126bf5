# The AgiBot X2. Limits are AgiBot's; the legs' pose and gains are those common in X2 training.
name: x2
model: x2.xml
imu_link: pelvis
left_foot: left_ankle_roll_link
right_foot: right_ankle_roll_link
payload_link: torso_link
trunk_links:
  [pelvis, torso_link, left_shoulder_yaw_link, left_elbow_link, left_wrist_roll_link,
   right_shoulder_yaw_link, right_elbow_link, right_wrist_roll_link, head_pitch_link]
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

# These gains are starting values, never tried on hardware. The elbows are bent because their range
# ends at zero.
frozen_joints:
  - {name: waist_yaw_joint, role: waist_yaw, side: middle, kp: 200, kd: 5,
     torque_limit_nm: 120, speed_limit_rad_s: 11.936, mirror: waist_yaw_joint, mirror_sign: -1}
  - {name: waist_pitch_joint, role: waist_pitch, side: middle, kp: 200, kd: 5,
     torque_limit_nm: 48, speed_limit_rad_s: 13.088, mirror: waist_pitch_joint, mirror_sign: 1}
  - {name: waist_roll_joint, role: waist_roll, side: middle, kp: 200, kd: 5,
     torque_limit_nm: 48, speed_limit_rad_s: 13.088, mirror: waist_roll_joint, mirror_sign: -1}
  - {name: head_yaw_joint, role: head_yaw, side: middle, kp: 3, kd: 0.2,
     torque_limit_nm: 2.6, speed_limit_rad_s: 6.019, mirror: head_yaw_joint, mirror_sign: -1}
  - {name: head_pitch_joint, role: head_pitch, side: middle, kp: 3, kd: 0.2,
     torque_limit_nm: 0.6, speed_limit_rad_s: 6.28, mirror: head_pitch_joint, mirror_sign: 1}
  - {name: left_shoulder_pitch_joint, role: shoulder_pitch, side: left, kp: 40, kd: 2,
     torque_limit_nm: 36, speed_limit_rad_s: 13.088, mirror: right_shoulder_pitch_joint, mirror_sign: 1}
  - {name: left_shoulder_roll_joint, role: shoulder_roll, side: left, kp: 40, kd: 2,
     torque_limit_nm: 36, speed_limit_rad_s: 13.088, mirror: right_shoulder_roll_joint, mirror_sign: -1}
  - {name: left_shoulder_yaw_joint, role: shoulder_yaw, side: left, kp: 40, kd: 2,
     torque_limit_nm: 24, speed_limit_rad_s: 15.077, mirror: right_shoulder_yaw_joint, mirror_sign: -1}
  - {name: left_elbow_joint, role: elbow, side: left, position_rad: -0.3, kp: 40, kd: 2,
     torque_limit_nm: 24, speed_limit_rad_s: 15.077, mirror: right_elbow_joint, mirror_sign: 1}
  - {name: left_wrist_yaw_joint, role: wrist_yaw, side: left, kp: 40, kd: 2,
     torque_limit_nm: 24, speed_limit_rad_s: 15.077, mirror: right_wrist_yaw_joint, mirror_sign: -1}
  - {name: left_wrist_pitch_joint, role: wrist_pitch, side: left, kp: 10, kd: 0.5,
     torque_limit_nm: 4.8, speed_limit_rad_s: 4.188, mirror: right_wrist_pitch_joint, mirror_sign: 1}
  - {name: left_wrist_roll_joint, role: wrist_roll, side: left, kp: 10, kd: 0.5,
     torque_limit_nm: 4.8, speed_limit_rad_s: 4.188, mirror: right_wrist_roll_joint, mirror_sign: -1}
  - {name: right_shoulder_pitch_joint, role: shoulder_pitch, side: right, kp: 40, kd: 2,
     torque_limit_nm: 36, speed_limit_rad_s: 13.088, mirror: left_shoulder_pitch_joint, mirror_sign: 1}
  - {name: right_shoulder_roll_joint, role: shoulder_roll, side: right, kp: 40, kd: 2,
     torque_limit_nm: 36, speed_limit_rad_s: 13.088, mirror: left_shoulder_roll_joint, mirror_sign: -1}
  - {name: right_shoulder_yaw_joint, role: shoulder_yaw, side: right, kp: 40, kd: 2,
     torque_limit_nm: 24, speed_limit_rad_s: 15.077, mirror: left_shoulder_yaw_joint, mirror_sign: -1}
  - {name: right_elbow_joint, role: elbow, side: right, position_rad: -0.3, kp: 40, kd: 2,
     torque_limit_nm: 24, speed_limit_rad_s: 15.077, mirror: left_elbow_joint, mirror_sign: 1}
  - {name: right_wrist_yaw_joint, role: wrist_yaw, side: right, kp: 40, kd: 2,
     torque_limit_nm: 24, speed_limit_rad_s: 15.077, mirror: left_wrist_yaw_joint, mirror_sign: -1}
  - {name: right_wrist_pitch_joint, role: wrist_pitch, side: right, kp: 10, kd: 0.5,
     torque_limit_nm: 4.8, speed_limit_rad_s: 4.188, mirror: left_wrist_pitch_joint, mirror_sign: 1}
  - {name: right_wrist_roll_joint, role: wrist_roll, side: right, kp: 10, kd: 0.5,
     torque_limit_nm: 4.8, speed_limit_rad_s: 4.188, mirror: left_wrist_roll_joint, mirror_sign: -1}
