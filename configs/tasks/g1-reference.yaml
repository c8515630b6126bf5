# A reference pose for the swinging leg, with spacing and slip terms, in the style of humanoid-gym.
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
