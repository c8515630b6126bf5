#ifndef STRIDE_COMMON_TASK_TASK_CHECKS_H_
#define STRIDE_COMMON_TASK_TASK_CHECKS_H_

#include "common/task/diagnostics.h"
#include "stride/v1/task.pb.h"

namespace stride {

// The rules that tie keys to each other. Bounds on single keys are in the schema.
void CheckTask(const v1::TaskBundle& bundle, Diagnostics* diagnostics);

}  // namespace stride

#endif  // STRIDE_COMMON_TASK_TASK_CHECKS_H_
