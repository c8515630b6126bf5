# These are posture and gait terms in the style of robot_lab. All but the power fade out as the robot tips.
extend: g1-walk

reward:
  terms:
    tracking_lin_vel: {weight: 2, std: 0.5, frame: yaw, upright_gate: true}
    tracking_ang_vel: {weight: 1, std: 0.5, frame: yaw, upright_gate: true}
    joint_power: {weight: -0.002}
    stand_still: {weight: -0.5, threshold: 0.1, upright_gate: true}
    joint_pos_penalty: {weight: -0.2, upright_gate: true}
    gait: {weight: 1, upright_gate: true}
    joint_mirror: {weight: -0.2, roles: [hip_roll, hip_yaw], mirror_signs: true, upright_gate: true}
    hip_pos: null
    ankle_pos: null
    contact: null
