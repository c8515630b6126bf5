#ifndef STRIDE_SERVICES_CLI_TASK_COMMANDS_H_
#define STRIDE_SERVICES_CLI_TASK_COMMANDS_H_

#include <string>
#include <vector>

#include "actor/import/choices.h"
#include "common/base/files.h"

namespace stride {

struct ImportOptions {
  Path model, out;
  ImportChoices choices;
  bool no_trials = false;
};

struct CheckOptions {
  std::string task;
  std::vector<std::string> settings;
  // A step count, or a share of the run such as 25%.
  std::string at;
};

absl::Status ImportCommand(const ImportOptions& options);
absl::Status CheckCommand(const CheckOptions& options);

}  // namespace stride

#endif  // STRIDE_SERVICES_CLI_TASK_COMMANDS_H_
