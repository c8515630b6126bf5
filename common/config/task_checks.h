#ifndef STRIDE_COMMON_CONFIG_TASK_CHECKS_H_
#define STRIDE_COMMON_CONFIG_TASK_CHECKS_H_

#include "common/config/problems.h"
#include "stride/v1/config.pb.h"

namespace stride {

// The rules that tie keys to each other. Bounds on single keys are in the schema.
void CheckTask(const v1::TaskBundle& bundle, Problems* problems);

}  // namespace stride

#endif  // STRIDE_COMMON_CONFIG_TASK_CHECKS_H_
