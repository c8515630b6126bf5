#ifndef STRIDE_COMMON_CONFIG_YAML_WRITER_H_
#define STRIDE_COMMON_CONFIG_YAML_WRITER_H_

#include <string>

#include "common/config/schema.h"

namespace stride {

// YAML that reads back to an equal message.
std::string ToYaml(const Message& message);

}  // namespace stride

#endif  // STRIDE_COMMON_CONFIG_YAML_WRITER_H_
