#ifndef STRIDE_LEARNER_NN_ACTOR_CRITIC_H_
#define STRIDE_LEARNER_NN_ACTOR_CRITIC_H_

#include <vector>

#include "learner/nn/optimizer.h"
#include "learner/ppo/batch.h"

namespace stride {
// The device, and the type that matrix products use.
at::TensorOptions WorkingOptions(const v1::Compute& compute);

// A CPU folds tied networks. A GPU's time goes into launching kernels, which folding would add to.
inline bool IsFolded(const v1::Task& task, const at::TensorOptions& working) {
  return task.ppo().mirror() == v1::MIRROR_TIED && working.device().is_cpu();
}

// The two networks with their optimisers and input statistics. The actor's extras are the
// logarithms of its exploration noise. `task` and `shape` must outlive it.
class ActorCritic {
 public:
  ActorCritic(const v1::Task& task, const v1::TensorSpec& shape, const at::TensorOptions& working);
  ActorCritic(const ActorCritic&) = delete;
  ActorCritic& operator=(const ActorCritic&) = delete;

  // Draws both networks from the task's seed.
  void Initialize();
  // Then gives the actor the weights and normaliser of a trained policy of the same shape.
  absl::Status StartFrom(const v1::Network& network);
  v1::Network Export() const;

  // These leave the state's rates to the algorithm.
  void Save(v1::PpoState* state) const;
  absl::Status Restore(const v1::PpoState& state);

  // Updates the statistics that have seen fewer than `networks.normalize_steps`.
  void Observe(const Batch& batch);
  Normalizer ActorNormalizer() const;
  Normalizer CriticNormalizer() const;

  const Mlp& actor() const { return actor_; }
  const Mlp& critic() const { return critic_; }
  const at::Tensor& log_std() const { return actor_.layers().extras; }
  Optimizer& actor_optimizer() { return actor_optimizer_; }
  Optimizer& critic_optimizer() { return critic_optimizer_; }

 private:
  Normalizer NormalizerOf(const v1::RunningMoments& moments, const v1::MirrorMap& mirror) const;

  const v1::Task& task_;
  const v1::TensorSpec& shape_;
  const Activations activations_;
  Mlp actor_, critic_;
  Optimizer actor_optimizer_, critic_optimizer_;
  v1::RunningMoments frame_moments_, critic_moments_;
};
}  // namespace stride

#endif  // STRIDE_LEARNER_NN_ACTOR_CRITIC_H_
