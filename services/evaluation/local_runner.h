// Tests of a policy, run on this machine's cores.
#ifndef STRIDE_SERVICES_EVALUATION_LOCAL_RUNNER_H_
#define STRIDE_SERVICES_EVALUATION_LOCAL_RUNNER_H_

#include <functional>
#include <span>
#include <vector>

#include "services/evaluation/subject.h"

namespace stride {

// Calls `work(index)` for each index below `count`, on all cores. Each thread has a `work` of its
// own from `make_work`.
void OnAllCores(size_t count, const std::function<std::function<void(size_t)>()>& make_work);

struct TestOutcome {
  v1::TestSummary summary;
  // Only if asked for.
  v1::GaitReport gait;
};

// An outcome for each test. The results do not depend on the number of cores.
absl::StatusOr<std::vector<TestOutcome>> RunTests(const Subject& subject,
                                                  std::span<const v1::TestSlice> tests,
                                                  bool with_gait);

struct Evaluation {
  v1::Verdict verdict;
  // Of the walk test.
  v1::GaitReport gait;
};

// This walk test, and if asked the trials of the policy's task, with its seed and engine and with
// this many episodes each.
absl::StatusOr<Evaluation> Evaluate(const Subject& subject, const v1::TestSlice& walk_test,
                                    std::optional<int> trial_episodes);

}  // namespace stride

#endif  // STRIDE_SERVICES_EVALUATION_LOCAL_RUNNER_H_
