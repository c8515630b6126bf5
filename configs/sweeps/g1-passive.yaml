# Does mimicking a passive walker save energy? Both have the same speeds, budget and energy terms.
seeds: [1, 2, 3]
set: {evaluation.every_steps: 0}
variants:
  baseline: {task: g1-baseline}
  passive: {task: g1-passive}
