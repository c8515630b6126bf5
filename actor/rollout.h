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
  // What each environment adds to the lists of the segment, which are in environment order.
  struct Lane {
    v1::EnvironmentState state;
    std::vector<float> timeout_frames;
    std::vector<v1::FinishedEpisode> episodes;
  };

  absl::Status Load(const v1::RolloutItem& item, v1::Segment* segment);
  void RecordInputs(int lane, int step, v1::Segment* segment);
  void Step(const v1::RolloutItem& item, int lane, int step, std::span<const float> mean,
            std::span<const float> std, v1::Segment* segment);

  std::shared_ptr<const CompiledTask> compiled_;
  Environment environment_;
  int steps_, critic_size_;
  std::vector<Lane> lanes_;
  std::vector<float> inputs_;
  Network::Scratch scratch_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ROLLOUT_H_
