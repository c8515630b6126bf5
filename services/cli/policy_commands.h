#ifndef STRIDE_SERVICES_CLI_POLICY_COMMANDS_H_
#define STRIDE_SERVICES_CLI_POLICY_COMMANDS_H_

#include <string>

#include "common/base/files.h"
#include "services/evaluation/tour_assessment.h"

namespace stride {

struct EvalOptions {
  std::string policy;
  ModelChoice model;
  AssessOptions assess;
  std::optional<double> length_s;
  SteeringGains gains;
  bool tour = false, all = false, quick = false, check = false, as_json = false;
};

struct AdoptOptions {
  Path onnx, description, out;
  std::string task;
  std::vector<std::string> settings;
};

absl::Status EvalCommand(const EvalOptions& options);
absl::Status AdoptCommand(const AdoptOptions& options);
absl::Status ExportCommand(const std::string& policy, const Path& onnx);

}  // namespace stride

#endif  // STRIDE_SERVICES_CLI_POLICY_COMMANDS_H_
