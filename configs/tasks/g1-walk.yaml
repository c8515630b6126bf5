# The quick recipe on the G1.
extend: x2-walk
robot: g1
steps: 4000000

reward:
  terms:
    base_height: {target: 0} # The rest pose's.
    feet_crossing: {target: 0.15}
ppo: {smoothness: 0}
evaluation: {start_steps: 250000, every_steps: 40000, every_steps_once_passed: 1500000}
