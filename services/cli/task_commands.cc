#include "services/cli/task_commands.h"

#include <iostream>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "actor/env/rewards/reward.h"
#include "actor/evaluation/task_review.h"
#include "actor/import/import.h"
#include "common/task/yaml_writer.h"
#include "services/platform/process.h"
#include "services/platform/resolve_names.h"

namespace stride {

absl::Status ImportCommand(const ImportOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const ImportedRobot robot, ImportRobot(options.model, options.keep));
  const std::array files{std::pair{options.out / "robot.xml", robot.mjcf},
                         std::pair{options.out / "robot.yaml", robot.robot_yaml},
                         std::pair{options.out / "task.yaml", robot.task_yaml}};
  for (const auto& [path, text] : files) {
    if (std::filesystem::exists(path))
      return absl::AlreadyExistsError(path.string() + ": exists already; choose another --out");
  }
  ABSL_RETURN_IF_ERROR(MakeFolders(options.out));
  for (const auto& [path, text] : files) ABSL_RETURN_IF_ERROR(WriteFileAtomically(path, text));
  for (const std::string& note : robot.notes) std::cout << note << "\n";
  const std::string task = files.back().first;
  ABSL_ASSIGN_OR_RETURN(const auto compiled, CompileTask(task, {}));
  for (const Finding& finding : ReviewTask(compiled)) {
    if (!finding.passed)
      std::cout << "To fix: " << finding.question << " No: " << finding.answer << "\n";
  }
  std::cout << "Next: " << CommandName() << " train " << ShellWord(task) << "\n";
  return absl::OkStatus();
}

absl::Status CheckCommand(const CheckOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const auto compiled, CompileTask(options.task, options.settings));
  if (!compiled->engine_note.empty())
    std::cout << "It will train on MuJoCo, because the batched engine cannot do this model: "
              << compiled->engine_note << "\n";
  if (const auto& welded = compiled->test_robot->welded_joints; !welded.empty()) {
    std::cout << "The model lacks these held joints, so training and tests take them to be rigid: "
              << absl::StrJoin(NamesOf(welded), ", ") << "\n";
  }
  int failed = 0;
  for (const Finding& finding : ReviewTask(compiled)) {
    std::cout << finding.question << (finding.passed ? " yes: " : " NO: ") << finding.answer
              << "\n";
    failed += !finding.passed;
  }
  return failed == 0
             ? absl::OkStatus()
             : absl::AbortedError(absl::StrCat(options.task, " fails ", failed, " of the checks"));
}

absl::Status TermsCommand() {
  std::cout << "# Reward terms\n\n`stride terms` prints this page from the table in "
               "`actor/env/rewards/reward_terms.cc`. "
               "[Tasks](tasks.md#rewards) explains weights, shapes and gates.\n\n"
               "v and w are the base's velocities and g is gravity's direction, all in its own "
               "frame. q0 is the rest pose, and "
               "a the action. Sums run over the joints with the given `roles`, or over all.\n\n"
               "| Term | Value | Parameters, with defaults |\n|---|---|---|\n";
  for (const TermKind& kind : TermKinds()) {
    const v1::RewardTerm defaults = DefaultParameters(kind);
    std::vector<std::string> parameters;
    if (defaults.ByteSizeLong() > 0)
      parameters = absl::StrSplit(ToYaml(defaults), '\n', absl::SkipEmpty());
    if (absl::StrContains(kind.defaults, "roles: []")) parameters.emplace_back("roles: []");
    std::cout << "| `" << kind.name << "` | " << kind.meaning << " | "
              << (parameters.empty() ? "" : "`" + absl::StrJoin(parameters, "`, `") + "`")
              << " |\n";
  }
  return absl::OkStatus();
}

}  // namespace stride
