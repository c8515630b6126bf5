// What follows from a run's state, which is a Checkpoint.
#ifndef STRIDE_LEARNER_RUN_RUN_STATE_H_
#define STRIDE_LEARNER_RUN_RUN_STATE_H_

#include <memory>
#include <string>

#include "common/policy/policy.h"
#include "learner/ppo/algorithm.h"

namespace stride {

// Completes a state that has only its task, command and compute settings.
void StartRun(const Algorithm& algorithm, v1::Checkpoint* state);

// Brings a stored state up to the present format.
void Migrate(uint32_t format_version, v1::Checkpoint* state);
// Whether the lists of a stored state fit its task.
absl::Status CheckRunState(const v1::Checkpoint& state);

int64_t StepsOf(const v1::Checkpoint& state);
const v1::Weights& LatestWeights(const v1::Checkpoint& state);
// The best that has walked, or else the latest.
const v1::Weights& FinalWeights(const v1::Checkpoint& state);
// Whether MuJoCo has tested those, as it does when the task is done.
bool IsJudged(const v1::Checkpoint& state);
// That test's verdict, or until then the one from training.
const v1::Verdict& FinalVerdict(const v1::Checkpoint& state);
// Of the latest policy network and its normaliser.
std::string WeightsSha256(const v1::Checkpoint& state);

absl::StatusOr<std::shared_ptr<const Policy>> MakePolicy(const v1::Checkpoint& state,
                                                         const v1::PolicyInterface& interface,
                                                         const v1::Weights& weights);

}  // namespace stride

#endif  // STRIDE_LEARNER_RUN_RUN_STATE_H_
