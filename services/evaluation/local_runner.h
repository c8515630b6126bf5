// Tests of a policy, run on this machine's cores.
#ifndef STRIDE_SERVICES_EVALUATION_LOCAL_RUNNER_H_
#define STRIDE_SERVICES_EVALUATION_LOCAL_RUNNER_H_

#include <span>
#include <vector>

#include "actor/env/compiled_task.h"
#include "common/policy/policy.h"
#include "stride/v1/evaluation.pb.h"

namespace stride {

// A policy, which must outlive this, with its robot and task.
struct Subject {
  static absl::StatusOr<Subject> Of(const Policy& policy);
  const v1::Task& task() const { return compiled->bundle.task(); }

  const Policy* policy;
  std::shared_ptr<const CompiledTask> compiled;
};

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

// The walk test under `conditions`, and if asked the trials of the policy's task.
absl::StatusOr<Evaluation> Evaluate(const Subject& subject, const v1::Conditions& conditions,
                                    uint64_t seed, int episodes, bool with_trials);

}  // namespace stride

#endif  // STRIDE_SERVICES_EVALUATION_LOCAL_RUNNER_H_
