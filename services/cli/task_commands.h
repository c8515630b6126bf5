#ifndef STRIDE_SERVICES_CLI_TASK_COMMANDS_H_
#define STRIDE_SERVICES_CLI_TASK_COMMANDS_H_

#include <string>
#include <vector>

#include "common/base/files.h"

namespace stride {

struct ImportOptions {
  Path model, out;
  std::vector<std::string> keep;
};

struct CheckOptions {
  std::string task;
  std::vector<std::string> settings;
};

absl::Status ImportCommand(const ImportOptions& options);
absl::Status CheckCommand(const CheckOptions& options);
// Prints docs/reward-terms.md.
absl::Status TermsCommand();

}  // namespace stride

#endif  // STRIDE_SERVICES_CLI_TASK_COMMANDS_H_
