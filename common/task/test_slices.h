// The tests that a policy is given, and the pieces that they are run in.
#ifndef STRIDE_COMMON_TASK_TEST_SLICES_H_
#define STRIDE_COMMON_TASK_TEST_SLICES_H_

#include <vector>

#include "common/task/task.h"
#include "stride/v1/evaluation.pb.h"

namespace stride {

inline constexpr int kTestEpisodes = 40;
inline constexpr double kTestLengthS = 20;
inline constexpr double kUnscoredS = 2;

// What a test is of: weights that were trained on `task` at some level of its curricula.
struct TestSubject {
  // Exactly this many episodes.
  v1::TestSlice Episodes(const v1::Conditions& conditions, uint64_t seed, int episodes,
                         double length_s = kTestLengthS) const;

  // The same, but at forward commands if the conditions give none.
  v1::TestSlice Sample(v1::Conditions conditions, uint64_t seed, int episodes,
                       double length_s) const;

  // The walk test. It has at least one episode for each band. With footsteps it has that many for
  // each mode, and time for whole plans.
  v1::TestSlice WalkTest(const v1::Conditions& conditions, uint64_t seed,
                         int episodes = kTestEpisodes, double length_s = kTestLengthS) const;
  // A short test that any policy which walks should pass.
  v1::TestSlice Screen(uint64_t seed) const;
  // The task's trials, in name order.
  std::vector<v1::TestSlice> Trials(uint64_t seed, int episodes = kTestEpisodes) const;

  const v1::Task& task;
  v1::TrainedRanges trained;
};

// Time enough for a plan of this many footsteps.
double PlanTimeLimitS(const v1::Task& task, int footsteps);

// Cuts a test into pieces that can run side by side: batches for the batched engine, and single
// episodes for MuJoCo. The measures do not depend on the cut.
std::vector<v1::TestSlice> Slices(const v1::TestSlice& test, bool batched);

}  // namespace stride

#endif  // STRIDE_COMMON_TASK_TEST_SLICES_H_
