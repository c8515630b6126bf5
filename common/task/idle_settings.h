#ifndef STRIDE_COMMON_TASK_IDLE_SETTINGS_H_
#define STRIDE_COMMON_TASK_IDLE_SETTINGS_H_

#include <string>
#include <vector>

#include "stride/v1/task.pb.h"

namespace stride {

// Settings of a checked task that are valid, but do nothing or never take full effect. Each is a
// key, a colon and a reason.
std::vector<std::string> IdleSettings(const v1::Task& task);

}  // namespace stride

#endif  // STRIDE_COMMON_TASK_IDLE_SETTINGS_H_
