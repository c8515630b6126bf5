#ifndef STRIDE_LEARNER_PPO_BATCH_H_
#define STRIDE_LEARNER_PPO_BATCH_H_

#include <span>
#include <vector>

#include "learner/ppo/normalizer.h"

namespace stride {

// The segments of one batch, in shard order, read as one list of steps. Nothing that comes out of
// it depends on how environments were grouped into shards. The arguments must outlive it.
class Batch {
 public:
  // Arrays with a row for each training sample.
  struct Samples {
    std::span<float> inputs, critic_inputs, actions;
    std::span<float> log_probabilities, advantages, returns, values;
    // 0 for a diverged step, and otherwise 1.
    std::span<float> valid;
  };

  Batch(const v1::Task& task, const v1::TensorSpec& shape, std::span<const v1::Segment> segments);

  int steps() const { return static_cast<int>(lanes_.size()) * length_; }

  // Adds the valid steps' frames to whichever statistics are given.
  void AddMoments(v1::RunningMoments* frames, v1::RunningMoments* critic_frames) const;

  // The states whose values the advantages need.
  int ValueCount() const;
  void WriteValueInputs(const Normalizer& normalizer, std::span<float> inputs) const;
  // Takes those values, and works out returns and normalised advantages.
  void SetValues(std::span<const float> values);

  // Step i goes to row rows[i]; with `doubled`, to row 2 rows[i], with its mirror image next.
  void WriteSamples(const Normalizer& normalizer, const Normalizer& critic_normalizer,
                    std::span<const int> rows, bool doubled, const Samples& out) const;

 private:
  // One environment.
  struct Lane {
    std::span<const float> frames, critic_frames, actions, log_probabilities, rewards;
    std::span<const int> outcomes;
  };

  const v1::Ppo& config_;
  const v1::TensorSpec& shape_;
  std::span<const v1::Segment> segments_;
  int length_, frame_size_, input_size_, critic_size_, joints_;
  std::vector<Lane> lanes_;
  std::vector<float> values_, advantages_, returns_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_PPO_BATCH_H_
