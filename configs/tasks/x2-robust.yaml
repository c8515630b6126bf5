# The X2 task to put on a robot. The recipe is sized for it as it is.
extend: robust
robot: x2
