// What follows from a checked task.
#ifndef STRIDE_COMMON_TASK_TASK_H_
#define STRIDE_COMMON_TASK_TASK_H_

#include <cstdint>
#include <string>
#include <vector>

#include "common/policy/activation.h"
#include "common/task/curriculum_stages.h"
#include "stride/v1/policy.pb.h"
#include "stride/v1/rollout.pb.h"
#include "stride/v1/task.pb.h"

namespace stride {

inline constexpr int64_t kMaxBatchSteps = 1 << 21;

// What a rollout sums over its steps, to tell a walk from its failures: 1 while the planar command
// is not zero, and then the higher foot's height over the base's; the planar command's square, and
// its product with the mean velocity.
struct GaitSum {
  static constexpr int kMoving = 0, kLift = 1, kAsked = 2, kTravel = 3, kCount = 4;
};

inline int64_t BatchSteps(const v1::Task& task) {
  return int64_t{task.rollout().environments()} * task.rollout().steps();
}

inline int ShardCount(const v1::Task& task) {
  return (task.rollout().environments() - 1) / task.rollout().shard_size() + 1;
}

// The number of updates that first reaches `steps`.
inline int64_t UpdatesFor(const v1::Task& task, int64_t steps) {
  return (steps + BatchSteps(task) - 1) / BatchSteps(task);
}

inline bool HasFootsteps(const v1::Task& task) {
  return !task.commands().footsteps().modes().empty();
}

inline bool IsRough(const v1::Terrain& terrain) {
  return terrain.has_bump_height_m() || terrain.has_slope_deg() || terrain.has_step_height_m();
}

// Of the slowest gait cycle, which is the one that footsteps use.
inline double LongestPeriodS(const v1::Task& task) {
  return task.gait().period_base_s() + task.gait().period_span_s();
}

// The time to walk this many footsteps by the clock: with two before them to start from, one to
// close, and a cycle of standing.
inline double PlanDurationS(const v1::Task& task, int footsteps) {
  return (footsteps + 5) * LongestPeriodS(task) / 2;
}

// The footstep modes that have a chance, in name order.
std::vector<std::string> ModesOf(const v1::Footsteps& footsteps);
v1::StepLimits StepLimitsOf(const v1::Footsteps& footsteps);

// The nearest whole number of control steps, and at least one.
int ControlSteps(const v1::Task& task, double duration_s);

// The text of each expression in the task, in no fixed order.
std::vector<std::string> ExpressionsOf(const v1::Task& task);

v1::TrainedRanges TrainedRangesOf(const v1::Task& task);

// Of the actor.
Activations ActivationsOf(const v1::Networks& networks);

// Protobuf maps have no fixed order, and sums must.
template <typename Map>
std::vector<std::string> SortedKeys(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  std::ranges::sort(keys);
  return keys;
}

}  // namespace stride

#endif  // STRIDE_COMMON_TASK_TASK_H_
