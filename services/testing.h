// Tests of a policy, run on this machine's cores.
#ifndef STRIDE_SERVICES_TESTING_H_
#define STRIDE_SERVICES_TESTING_H_

#include <span>
#include <vector>

#include "common/policy.h"
#include "stride/v1/evaluation.pb.h"

namespace stride {

struct TestOutcome {
  v1::TestSummary summary;
  // Only if asked for.
  v1::GaitReport gait;
};

// An outcome for each test. The results do not depend on the number of cores.
absl::StatusOr<std::vector<TestOutcome>> RunTests(const Policy& policy,
                                                  std::span<const v1::TestSlice> tests,
                                                  bool with_gait);

struct Evaluation {
  v1::Verdict verdict;
  // Of the walk test.
  v1::GaitReport gait;
};

// The walk test under `conditions`, and if asked the trials of the policy's task.
absl::StatusOr<Evaluation> Evaluate(const Policy& policy, const v1::Conditions& conditions,
                                    uint64_t seed, int episodes, bool with_trials);

}  // namespace stride

#endif  // STRIDE_SERVICES_TESTING_H_
