# The Unitree G1 with 29 joints. Limits, pose and gains are Unitree's.
name: g1
model: g1.xml
# Unitree's `mode_machine` for 29 joints, a free waist and hip pitch motors geared 14.3 to 1.
revisions: [5, 2, 13]
imu_link: pelvis
left_foot: left_ankle_roll_link
right_foot: right_ankle_roll_link
payload_link: torso_link
trunk_links:
  [pelvis, torso_link, left_shoulder_yaw_link, left_elbow_link, left_wrist_yaw_link,
   right_shoulder_yaw_link, right_elbow_link, right_wrist_yaw_link]
penalized_links:
  [left_hip_pitch_link, left_hip_roll_link, left_hip_yaw_link, left_knee_link,
   right_hip_pitch_link, right_hip_roll_link, right_hip_yaw_link, right_knee_link]

joints:
  - {name: left_hip_pitch_joint, role: hip_pitch, side: left, rest_rad: -0.1, kp: 100, kd: 2,
     torque_limit_nm: 88, speed_limit_rad_s: 32, mirror: right_hip_pitch_joint, mirror_sign: 1}
  - {name: left_hip_roll_joint, role: hip_roll, side: left, rest_rad: 0, kp: 100, kd: 2,
     torque_limit_nm: 88, speed_limit_rad_s: 20, mirror: right_hip_roll_joint, mirror_sign: -1}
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
     torque_limit_nm: 88, speed_limit_rad_s: 20, mirror: left_hip_roll_joint, mirror_sign: -1}
  - {name: right_hip_yaw_joint, role: hip_yaw, side: right, rest_rad: 0, kp: 100, kd: 2,
     torque_limit_nm: 88, speed_limit_rad_s: 32, mirror: left_hip_yaw_joint, mirror_sign: -1}
  - {name: right_knee_joint, role: knee, side: right, rest_rad: 0.3, kp: 150, kd: 4,
     torque_limit_nm: 139, speed_limit_rad_s: 20, mirror: left_knee_joint, mirror_sign: 1}
  - {name: right_ankle_pitch_joint, role: ankle_pitch, side: right, rest_rad: -0.2, kp: 40, kd: 2,
     torque_limit_nm: 50, speed_limit_rad_s: 37, mirror: left_ankle_pitch_joint, mirror_sign: 1}
  - {name: right_ankle_roll_joint, role: ankle_roll, side: right, rest_rad: 0, kp: 40, kd: 2,
     torque_limit_nm: 50, speed_limit_rad_s: 37, mirror: left_ankle_roll_joint, mirror_sign: -1}

# These are in the order of Unitree's motors, with the gains that Unitree holds them with.
frozen_joints:
  - {name: waist_yaw_joint, role: waist_yaw, side: middle, kp: 300, kd: 3,
     torque_limit_nm: 88, speed_limit_rad_s: 32, mirror: waist_yaw_joint, mirror_sign: -1}
  - {name: waist_roll_joint, role: waist_roll, side: middle, kp: 300, kd: 3,
     torque_limit_nm: 50, speed_limit_rad_s: 30, mirror: waist_roll_joint, mirror_sign: -1}
  - {name: waist_pitch_joint, role: waist_pitch, side: middle, kp: 300, kd: 3,
     torque_limit_nm: 50, speed_limit_rad_s: 30, mirror: waist_pitch_joint, mirror_sign: 1}
  - {name: left_shoulder_pitch_joint, role: shoulder_pitch, side: left, kp: 100, kd: 2,
     torque_limit_nm: 25, speed_limit_rad_s: 37, mirror: right_shoulder_pitch_joint, mirror_sign: 1}
  - {name: left_shoulder_roll_joint, role: shoulder_roll, side: left, kp: 100, kd: 2,
     torque_limit_nm: 25, speed_limit_rad_s: 37, mirror: right_shoulder_roll_joint, mirror_sign: -1}
  - {name: left_shoulder_yaw_joint, role: shoulder_yaw, side: left, kp: 50, kd: 2,
     torque_limit_nm: 25, speed_limit_rad_s: 37, mirror: right_shoulder_yaw_joint, mirror_sign: -1}
  - {name: left_elbow_joint, role: elbow, side: left, kp: 50, kd: 2,
     torque_limit_nm: 25, speed_limit_rad_s: 37, mirror: right_elbow_joint, mirror_sign: 1}
  - {name: left_wrist_roll_joint, role: wrist_roll, side: left, kp: 20, kd: 1,
     torque_limit_nm: 25, speed_limit_rad_s: 37, mirror: right_wrist_roll_joint, mirror_sign: -1}
  - {name: left_wrist_pitch_joint, role: wrist_pitch, side: left, kp: 20, kd: 1,
     torque_limit_nm: 5, speed_limit_rad_s: 22, mirror: right_wrist_pitch_joint, mirror_sign: 1}
  - {name: left_wrist_yaw_joint, role: wrist_yaw, side: left, kp: 20, kd: 1,
     torque_limit_nm: 5, speed_limit_rad_s: 22, mirror: right_wrist_yaw_joint, mirror_sign: -1}
  - {name: right_shoulder_pitch_joint, role: shoulder_pitch, side: right, kp: 100, kd: 2,
     torque_limit_nm: 25, speed_limit_rad_s: 37, mirror: left_shoulder_pitch_joint, mirror_sign: 1}
  - {name: right_shoulder_roll_joint, role: shoulder_roll, side: right, kp: 100, kd: 2,
     torque_limit_nm: 25, speed_limit_rad_s: 37, mirror: left_shoulder_roll_joint, mirror_sign: -1}
  - {name: right_shoulder_yaw_joint, role: shoulder_yaw, side: right, kp: 50, kd: 2,
     torque_limit_nm: 25, speed_limit_rad_s: 37, mirror: left_shoulder_yaw_joint, mirror_sign: -1}
  - {name: right_elbow_joint, role: elbow, side: right, kp: 50, kd: 2,
     torque_limit_nm: 25, speed_limit_rad_s: 37, mirror: left_elbow_joint, mirror_sign: 1}
  - {name: right_wrist_roll_joint, role: wrist_roll, side: right, kp: 20, kd: 1,
     torque_limit_nm: 25, speed_limit_rad_s: 37, mirror: left_wrist_roll_joint, mirror_sign: -1}
  - {name: right_wrist_pitch_joint, role: wrist_pitch, side: right, kp: 20, kd: 1,
     torque_limit_nm: 5, speed_limit_rad_s: 22, mirror: left_wrist_pitch_joint, mirror_sign: 1}
  - {name: right_wrist_yaw_joint, role: wrist_yaw, side: right, kp: 20, kd: 1,
     torque_limit_nm: 5, speed_limit_rad_s: 22, mirror: left_wrist_yaw_joint, mirror_sign: -1}

# The G1 of the public benchmark rhoyn/teleop-walking-benchmark, for `stride eval --tour`.
tour:
  stance_rad:
    {legs: 0, waist: 0, arms: 0, hip_pitch: -0.312, knee: 0.669, ankle_pitch: -0.363,
     shoulder_pitch: 0.2, shoulder_roll: 0.2, elbow: 0.6}
  rotor_inertias_kg_m2:
    {legs: 0.025101925, hip_yaw: 0.01017752, ankle_pitch: 0.00721945, ankle_roll: 0.00721945,
     waist: 0.00721945, waist_yaw: 0.01017752, arms: 0.003609725, wrist_pitch: 0.00425, wrist_yaw: 0.00425}
  joint_damping: 0.01
  joint_friction_nm: 0.01
