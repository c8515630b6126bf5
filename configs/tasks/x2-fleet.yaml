# x2-walk with a batch for a fleet: 128 shards keep 64 actor threads busy with an item in reserve.
extend: x2-walk
steps: 10000000

ppo: {minibatches: 64, epochs: 4, adaptation: {target_kl: 0.08}, anneal: {fraction: 0.3}}
# Each item carries its robots' states both ways, so long segments take fewer bytes a step.
rollout: {environments: 2048, steps: 64, shard_size: 16}
curricula: {push: {episodes: 1000}}
evaluation: {start_steps: 2000000, every_steps: 500000, every_steps_once_passed: 3000000}
checkpoints: {every_updates: 10}
