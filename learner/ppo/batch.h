#ifndef STRIDE_LEARNER_PPO_BATCH_H_
#define STRIDE_LEARNER_PPO_BATCH_H_

#include <span>
#include <vector>

#include "learner/ppo/normalizer.h"

namespace stride {

// The segments of one batch, in shard order, read as one list of steps. Nothing that comes out of
// it depends on how environments were grouped into shards. `task` and `segments` must outlive it.
class Batch {
 public:
  // An array, in the pieces that the segments hold.
  using Pieces = std::vector<std::span<const float>>;

  // For each sample, its rows of Frames (a history's worth, oldest first), CriticFrames and
  // Actions.
  struct Sources {
    std::vector<int> frames, critic_frames, actions;
  };

  // Arrays with a number for each sample.
  struct Scalars {
    // The log-probabilities are under the policy that collected the batch.
    std::span<float> log_probabilities, advantages, returns, values;
    // 0 for a diverged step, and otherwise 1.
    std::span<float> valid;
  };

  Batch(const v1::Task& task, const v1::TensorSpec& shape, std::span<const v1::Segment> segments);

  int steps() const { return static_cast<int>(lanes_.size()) * length_; }

  // Adds the valid steps' frames to whichever statistics are given.
  void AddMoments(v1::RunningMoments* frames, v1::RunningMoments* critic_frames) const;

  Pieces Frames() const;
  Pieces Actions() const;
  // Of all the states whose values the advantages need.
  Pieces CriticFrames() const;
  // Takes those values, and works out returns and normalised advantages.
  void SetValues(std::span<const float> values);

  // In both, step i becomes sample order[i].
  Sources SourcesOf(std::span<const int> order) const;
  // For each of the `copies` rows of each sample, the rows of the steps before and after it. Both
  // are its own row if it lacks either in its episode and segment.
  std::array<std::vector<int>, 2> NeighboursOf(std::span<const int> order, int copies) const;
  // Writes each sample `copies` times in a row.
  void WriteScalars(std::span<const int> order, int copies, const Scalars& out) const;

 private:
  // One environment.
  struct Lane {
    std::span<const float> frames, critic_frames, log_probabilities, rewards;
    std::span<const int> outcomes;
  };

  const v1::Ppo& config_;
  std::span<const v1::Segment> segments_;
  int length_, history_, frame_size_, critic_size_;
  std::vector<Lane> lanes_;
  std::vector<float> values_, advantages_, returns_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_PPO_BATCH_H_
