# How much tracking does a penalty on energy cost the baseline controller?
task: g1-baseline
seeds: [1, 2, 3]
set: {evaluation.every_steps: 0}
variants:
  tracking: {reward.terms.tracking_lin_vel.weight: 8, reward.terms.torques.weight: 0}
  balanced: {}
  energy: {reward.terms.torques.weight: -1e-4, reward.terms.joint_power.weight: -0.01}
