# The JVRC-1 humanoid, with its legs in the half-sitting pose. Its description gives no torque or
# speed limits: these are ours, and so are the pose and gains of the upper body.
name: jvrc1
model: jvrc1.xml
imu_link: PELVIS_S
left_foot: L_ANKLE_P_S
right_foot: R_ANKLE_P_S
payload_link: WAIST_R_S
trunk_links:
  [PELVIS_S, WAIST_R_S, NECK_P_S, R_SHOULDER_Y_S, R_ELBOW_P_S, R_WRIST_Y_S, L_SHOULDER_Y_S,
   L_ELBOW_P_S, L_WRIST_Y_S]
penalized_links: [L_HIP_Y_S, L_KNEE_S, R_HIP_Y_S, R_KNEE_S]

joints:
  - {name: R_HIP_P, role: hip_pitch, side: right, rest_rad: -0.5236, kp: 200, kd: 20,
     torque_limit_nm: 300, speed_limit_rad_s: 20, mirror: L_HIP_P, mirror_sign: 1}
  - {name: R_HIP_R, role: hip_roll, side: right, rest_rad: 0, kp: 200, kd: 20,
     torque_limit_nm: 300, speed_limit_rad_s: 20, mirror: L_HIP_R, mirror_sign: -1}
  - {name: R_HIP_Y, role: hip_yaw, side: right, rest_rad: 0, kp: 200, kd: 20,
     torque_limit_nm: 300, speed_limit_rad_s: 20, mirror: L_HIP_Y, mirror_sign: -1}
  - {name: R_KNEE, role: knee, side: right, rest_rad: 0.8727, kp: 250, kd: 25,
     torque_limit_nm: 400, speed_limit_rad_s: 20, mirror: L_KNEE, mirror_sign: 1}
  - {name: R_ANKLE_R, role: ankle_roll, side: right, rest_rad: 0, kp: 80, kd: 8,
     torque_limit_nm: 150, speed_limit_rad_s: 20, mirror: L_ANKLE_R, mirror_sign: -1}
  - {name: R_ANKLE_P, role: ankle_pitch, side: right, rest_rad: -0.4189, kp: 80, kd: 8,
     torque_limit_nm: 150, speed_limit_rad_s: 20, mirror: L_ANKLE_P, mirror_sign: 1}
  - {name: L_HIP_P, role: hip_pitch, side: left, rest_rad: -0.5236, kp: 200, kd: 20,
     torque_limit_nm: 300, speed_limit_rad_s: 20, mirror: R_HIP_P, mirror_sign: 1}
  - {name: L_HIP_R, role: hip_roll, side: left, rest_rad: 0, kp: 200, kd: 20,
     torque_limit_nm: 300, speed_limit_rad_s: 20, mirror: R_HIP_R, mirror_sign: -1}
  - {name: L_HIP_Y, role: hip_yaw, side: left, rest_rad: 0, kp: 200, kd: 20,
     torque_limit_nm: 300, speed_limit_rad_s: 20, mirror: R_HIP_Y, mirror_sign: -1}
  - {name: L_KNEE, role: knee, side: left, rest_rad: 0.8727, kp: 250, kd: 25,
     torque_limit_nm: 400, speed_limit_rad_s: 20, mirror: R_KNEE, mirror_sign: 1}
  - {name: L_ANKLE_R, role: ankle_roll, side: left, rest_rad: 0, kp: 80, kd: 8,
     torque_limit_nm: 150, speed_limit_rad_s: 20, mirror: R_ANKLE_R, mirror_sign: -1}
  - {name: L_ANKLE_P, role: ankle_pitch, side: left, rest_rad: -0.4189, kp: 80, kd: 8,
     torque_limit_nm: 150, speed_limit_rad_s: 20, mirror: R_ANKLE_P, mirror_sign: 1}

# The elbows are bent because their range ends at zero.
frozen_joints:
  - {name: WAIST_Y, role: waist_yaw, side: middle, kp: 2000, kd: 50,
     torque_limit_nm: 300, speed_limit_rad_s: 20, mirror: WAIST_Y, mirror_sign: -1}
  - {name: WAIST_P, role: waist_pitch, side: middle, kp: 2000, kd: 50,
     torque_limit_nm: 300, speed_limit_rad_s: 20, mirror: WAIST_P, mirror_sign: 1}
  - {name: WAIST_R, role: waist_roll, side: middle, kp: 2000, kd: 50,
     torque_limit_nm: 300, speed_limit_rad_s: 20, mirror: WAIST_R, mirror_sign: -1}
  - {name: NECK_Y, role: head_yaw, side: middle, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: NECK_Y, mirror_sign: -1}
  - {name: NECK_R, role: head_roll, side: middle, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: NECK_R, mirror_sign: -1}
  - {name: NECK_P, role: head_pitch, side: middle, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: NECK_P, mirror_sign: 1}
  - {name: R_SHOULDER_P, role: shoulder_pitch, side: right, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: L_SHOULDER_P, mirror_sign: 1}
  - {name: R_SHOULDER_R, role: shoulder_roll, side: right, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: L_SHOULDER_R, mirror_sign: -1}
  - {name: R_SHOULDER_Y, role: shoulder_yaw, side: right, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: L_SHOULDER_Y, mirror_sign: -1}
  - {name: R_ELBOW_P, role: elbow, side: right, position_rad: -0.3, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: L_ELBOW_P, mirror_sign: 1}
  - {name: R_ELBOW_Y, role: elbow_yaw, side: right, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: L_ELBOW_Y, mirror_sign: -1}
  - {name: R_WRIST_R, role: wrist_roll, side: right, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: L_WRIST_R, mirror_sign: -1}
  - {name: R_WRIST_Y, role: wrist_yaw, side: right, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: L_WRIST_Y, mirror_sign: -1}
  - {name: L_SHOULDER_P, role: shoulder_pitch, side: left, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: R_SHOULDER_P, mirror_sign: 1}
  - {name: L_SHOULDER_R, role: shoulder_roll, side: left, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: R_SHOULDER_R, mirror_sign: -1}
  - {name: L_SHOULDER_Y, role: shoulder_yaw, side: left, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: R_SHOULDER_Y, mirror_sign: -1}
  - {name: L_ELBOW_P, role: elbow, side: left, position_rad: -0.3, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: R_ELBOW_P, mirror_sign: 1}
  - {name: L_ELBOW_Y, role: elbow_yaw, side: left, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: R_ELBOW_Y, mirror_sign: -1}
  - {name: L_WRIST_R, role: wrist_roll, side: left, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: R_WRIST_R, mirror_sign: -1}
  - {name: L_WRIST_Y, role: wrist_yaw, side: left, kp: 100, kd: 3,
     torque_limit_nm: 60, speed_limit_rad_s: 20, mirror: R_WRIST_Y, mirror_sign: -1}
