#ifndef STRIDE_SERVICES_CLI_POLICY_COMMANDS_H_
#define STRIDE_SERVICES_CLI_POLICY_COMMANDS_H_

#include <string>

#include "common/base/files.h"
#include "services/evaluation/assessment.h"

namespace stride {

struct EvalOptions {
  std::string policy;
  AssessOptions assess;
  bool as_json = false;
};

absl::Status EvalCommand(const EvalOptions& options);
absl::Status ExportCommand(const std::string& policy, const Path& onnx);

}  // namespace stride

#endif  // STRIDE_SERVICES_CLI_POLICY_COMMANDS_H_
