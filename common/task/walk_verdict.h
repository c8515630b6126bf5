// What counts as walking: the tests to run, and the verdict on their measures.
#ifndef STRIDE_COMMON_TASK_WALK_VERDICT_H_
#define STRIDE_COMMON_TASK_WALK_VERDICT_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "stride/v1/evaluation.pb.h"
#include "stride/v1/task.pb.h"

namespace stride {

inline constexpr int kTestEpisodes = 40;
inline constexpr double kTestLengthS = 20;
inline constexpr double kUnscoredS = 2;
// A foot higher than this is off the ground.
inline constexpr double kLiftedM = 0.005;

// All the episodes of one test.
v1::TestSlice WholeTest(const v1::Conditions& conditions, uint64_t seed,
                        int episodes = kTestEpisodes, double length_s = kTestLengthS);

// The task's own walk test. With footsteps it has that many episodes for each mode, and time for
// whole plans.
v1::TestSlice WalkTestOf(const v1::Task& task, const v1::Conditions& conditions, uint64_t seed,
                         int episodes = kTestEpisodes);
// A short test that any policy which walks should pass.
v1::TestSlice ScreenOf(const v1::Task& task, uint64_t seed);
// Time enough for a plan of this many footsteps.
double PlanTimeLimitS(const v1::Task& task, int footsteps);

// Cuts a test into pieces that can run side by side. The measures do not depend on the cut.
std::vector<v1::TestSlice> Slices(const v1::TestSlice& test, int episodes_each);

v1::TestSummary Summarize(std::span<const v1::EpisodeMeasures> episodes);

// Why this is not walking; empty if it is.
std::vector<std::string> WalkFailures(const v1::TestSummary& summary);

// `summaries` has the walk test first, then none or all of the task's trials in name order.
v1::Verdict Judge(const v1::Evaluation& evaluation, std::span<const v1::TestSummary> summaries);

// The tests that Judge expects, in its order.
std::vector<v1::TestSlice> TestsOf(const v1::Task& task, uint64_t seed,
                                   int episodes = kTestEpisodes);

bool IsBetter(const v1::Verdict& a, const v1::Verdict& b);

}  // namespace stride

#endif  // STRIDE_COMMON_TASK_WALK_VERDICT_H_
