#ifndef STRIDE_SERVICES_TRAINING_START_CHECK_H_
#define STRIDE_SERVICES_TRAINING_START_CHECK_H_

#include "actor/env/compiled_task.h"
#include "common/policy/policy.h"

namespace stride {

// Whether the policy's weights mean in the task what they meant to it. The error lists every
// difference, each with the task's key.
absl::Status CheckStart(const Policy& from, const CompiledTask& task);

}  // namespace stride

#endif  // STRIDE_SERVICES_TRAINING_START_CHECK_H_
