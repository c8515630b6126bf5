#ifndef STRIDE_SERVICES_CLI_POLICY_COMMANDS_H_
#define STRIDE_SERVICES_CLI_POLICY_COMMANDS_H_

#include <string>

#include "common/files.h"
#include "common/walk_verdict.h"

namespace stride {

struct EvalOptions {
  std::string policy;
  v1::Conditions conditions;
  uint64_t seed = 0;
  int episodes = kTestEpisodes;
  bool trials = false, as_json = false;
};

absl::Status EvalCommand(const EvalOptions& options);
absl::Status ExportCommand(const std::string& policy, const Path& onnx);

}  // namespace stride

#endif  // STRIDE_SERVICES_CLI_POLICY_COMMANDS_H_
