// The command line's flags, by family of commands. Each command leaves its result in a Status.
#ifndef STRIDE_SERVICES_CLI_FLAGS_H_
#define STRIDE_SERVICES_CLI_FLAGS_H_

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>

#include "common/base/status.h"

namespace stride {

class Commands {
 public:
  explicit Commands(CLI::App* app) : app_(app) {}

  // A command with options of its own type, which live as long as the App.
  template <typename Options>
  struct Added {
    CLI::App& app;
    Options& options;
  };

  template <typename Options>
  Added<Options> Add(const std::string& name, const std::string& purpose,
                     const std::string& example, std::function<absl::Status(const Options&)> run) {
    const auto options = std::make_shared<Options>();
    CLI::App* command = app_->add_subcommand(name, purpose);
    command->footer("Example: stride " + name + " " + example);
    command->callback([this, options, run = std::move(run)] { status_ = run(*options); });
    return {*command, *options};
  }

  const absl::Status& status() const { return status_; }

 private:
  CLI::App* app_;
  absl::Status status_;
};

// Unlike CLI::Range, refuses NaN.
inline CLI::Validator Between(double min, double max) {
  const std::string range = absl::StrCat(min, " to ", max);
  return {[=](const std::string& text) {
            double value = 0;
            const bool fits = absl::SimpleAtod(text, &value) && value >= min && value <= max;
            return fits ? "" : absl::StrCat(text, " is out of range; valid values: ", range);
          },
          range};
}

inline constexpr char kPolicyHelp[] = "A policy file, a run folder, or a shipped task's name";
inline constexpr char kCheckHelp[] = "Exit with status 1 if the verdict is a failure";
inline constexpr char kJsonHelp[] = "Print the result as JSON";

namespace v1 {
class Compute;
class Conditions;
}  // namespace v1
struct ListenOptions;
struct FootstepRequest;
struct ModelChoice;

void AddConditionFlags(CLI::App& app, v1::Conditions& conditions);
void AddModelFlags(CLI::App& app, ModelChoice& model);
void AddFootstepFlags(CLI::App& app, FootstepRequest& request);
void AddComputeFlags(CLI::App& app, v1::Compute& compute);
void AddListenFlags(CLI::App& app, ListenOptions& listen);

void AddExperimentCommands(Commands* commands);
void AddRobotCommands(Commands* commands);
void AddTrainingCommands(Commands* commands);
void AddPolicyCommands(Commands* commands);
void AddCompletionCommand(const CLI::App& root, Commands* commands);

}  // namespace stride

#endif  // STRIDE_SERVICES_CLI_FLAGS_H_
