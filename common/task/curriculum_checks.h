#ifndef STRIDE_COMMON_TASK_CURRICULUM_CHECKS_H_
#define STRIDE_COMMON_TASK_CURRICULUM_CHECKS_H_

#include "common/task/diagnostics.h"
#include "stride/v1/task.pb.h"

namespace stride {

// Until this finds nothing, nothing in curriculum_stages.h may be given the task.
void CheckCurricula(v1::Task task, Diagnostics* diagnostics);

}  // namespace stride

#endif  // STRIDE_COMMON_TASK_CURRICULUM_CHECKS_H_
