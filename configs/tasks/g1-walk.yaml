# This is the quick recipe of x2-walk, on the G1.
extend: x2-walk
robot: g1
steps: 4000000

reward:
  terms:
    base_height: {target: 0} # Zero means the height of the rest pose.
    feet_crossing: {target: 0.15}

# The G1's tasks train for longer, on a machine that varies less.
randomization:
  {trunk_com_offset_m: [-0.005, 0.005], held_kp_factor: null, rotor_inertia_factor: null, joint_friction_factor: null}
ppo: {smoothness: 0}
evaluation: {start_steps: 250000, every_steps: 40000, every_steps_once_passed: 1500000}
