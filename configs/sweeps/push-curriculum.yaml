# Does a curriculum help against hard pushes? Each variant has the same small budget to learn 1.5 m/s.
task: x2-walk
seeds: [1, 2, 3]
test: {push_m_s: 1}
set:
  steps: 1500000
  ppo.epochs: 3
  reward.terms.termination.weight: -60
  randomization.push: {interval_s: 2, speed_m_s: 1.5}
  evaluation.every_steps: 0
  curricula.push: null
variants:
  none: {randomization.push.speed_m_s: 0}
  fixed: {}
  linear:
    curricula.push: {from: {randomization.push.speed_m_s: 0.2}, stages: 13, over_steps: [0, 1000000]}
  gated:
    curricula.push:
      {from: {randomization.push.speed_m_s: 0.2}, stages: 13, episodes: 30, raise_above: {tracking: 0.3, alive: 0.6}}
