#ifndef STRIDE_COMMON_TASK_YAML_WRITER_H_
#define STRIDE_COMMON_TASK_YAML_WRITER_H_

#include <string>

#include "common/task/schema.h"

namespace stride {

// YAML that reads back to an equal message.
std::string ToYaml(const Message& message);

}  // namespace stride

#endif  // STRIDE_COMMON_TASK_YAML_WRITER_H_
