# The quick recipe on the G1.
extend: x2-walk
robot: g1

reward:
  terms:
    base_height: {target: 0} # The rest pose's.
    feet_crossing: {target: 0.15}
