# As in humanoid-gym, the swinging leg follows a reference pose, and other terms keep the feet apart and still.
extend: g1-walk

reward:
  terms:
    joint_pos: {weight: 1.6, target: 0.25}
    feet_distance: {weight: 0.2}
    knee_distance: {weight: 0.2}
    foot_slip: {weight: -0.05}
    feet_arc: {weight: 1.5}
    feet_crossing: null
    contact_no_vel: null
    ankle_pos: null
