#ifndef STRIDE_ACTOR_ROLLOUT_H_
#define STRIDE_ACTOR_ROLLOUT_H_

#include <memory>
#include <vector>

#include "actor/env/environment.h"
#include "common/policy/network.h"

namespace stride {

// Turns a shard's state and a policy into a trajectory segment. The result depends on nothing
// else, not even on how environments are grouped into shards. For one thread.
class Rollout {
 public:
  explicit Rollout(std::shared_ptr<const CompiledTask> compiled);

  // Adds the time spent to `cost`.
  absl::Status Run(const v1::RolloutItem& item, const Network& network, v1::Segment* segment,
                   v1::WorkCost* cost);

 private:
  // Up to kLanes of the item's environments, from `first`.
  struct Batch {
    const v1::RolloutItem& item;
    int first, size;
    v1::Segment& segment;
  };
  struct Episode {
    int64_t start_batch = 0;
    double tracking_sum = 0;
  };

  void Size(int environments, v1::Segment* segment) const;
  absl::Status Load(const Batch& batch);
  void Transfer(LaneArchive& archive);
  void RecordInputs(const Batch& batch, int step);
  void SampleActions(const Batch& batch, int step, std::span<const float> means,
                     std::span<const float> stds);
  void RecordStep(const Batch& batch, int step, const StepOutcome& outcome);
  void EndEpisode(const Batch& batch, int lane, bool timed_out);
  void Save(const Batch& batch);

  std::shared_ptr<const CompiledTask> compiled_;
  Environment environment_;
  const int steps_;
  std::array<Episode, kLanes> episodes_;
  // What each lane adds to the segment's lists, which are in environment order.
  std::array<std::vector<float>, kLanes> timeout_frames_;
  std::array<std::vector<v1::FinishedEpisode>, kLanes> finished_;
  std::vector<Lanes> term_sums_, noise_;
  // [lane][joint]
  std::vector<float> actions_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ROLLOUT_H_
