#ifndef STRIDE_SERVICES_EVALUATION_JUDGE_H_
#define STRIDE_SERVICES_EVALUATION_JUDGE_H_

#include "services/evaluation/subject.h"

namespace stride {

// The policy with MuJoCo's verdict in it: of the walk test and its task's trials, on seeds that
// neither chose it nor are `stride eval`'s. If its own model is rigid where a shipped robot has
// joints, that robot is the default model.
absl::StatusOr<std::shared_ptr<const Policy>> Judged(const Policy& policy, ModelChoice model);

}  // namespace stride

#endif  // STRIDE_SERVICES_EVALUATION_JUDGE_H_
