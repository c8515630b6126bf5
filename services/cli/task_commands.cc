#include "services/cli/task_commands.h"

#include <iostream>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "actor/evaluation/task_review.h"
#include "common/task/task.h"
#include "common/task/yaml_writer.h"
#include "services/platform/process.h"
#include "services/platform/resolve_names.h"
#include "services/training/import_trials.h"

namespace stride {

namespace {

// Prints the task as it is then, and returns the levels.
absl::StatusOr<v1::Levels> ShowAt(const v1::Task& task, std::string_view moment) {
  const bool percent = absl::ConsumeSuffix(&moment, "%");
  double steps = 0;
  if (!absl::SimpleAtod(moment, &steps) || !(steps >= 0 && steps <= (percent ? 100 : 1e15)))
    return Invalid("--at: expected a step count such as 2e6, or 0% to 100%");
  if (percent) steps *= static_cast<double>(task.steps()) / 100;
  const v1::Levels levels = LevelsAt(task, steps);
  v1::Task then = TaskAt(task, levels);
  then.clear_curricula();
  std::cout << absl::StrFormat("# The task at step %.0f of %d.\n", steps, task.steps());
  for (const std::string& name : SortedKeys(levels.stages())) {
    const v1::Curriculum& curriculum = task.curricula().at(name);
    std::cout << "# " << name << " is at stage " << levels.stages().at(name) << " of "
              << LastStage(curriculum)
              << (IsScheduled(curriculum) ? ".\n"
                                          : " here, but it moves with the robot's performance.\n");
  }
  std::cout << ToYaml(then);
  return levels;
}

}  // namespace

absl::Status ImportCommand(const ImportOptions& options) {
  for (const char* name : {"robot.xml", "robot.yaml", "task.yaml"}) {
    if (std::filesystem::exists(options.out / name))
      return absl::AlreadyExistsError((options.out / name).string() +
                                      ": exists already; choose another --out");
  }
  ABSL_ASSIGN_OR_RETURN(const Importer importer, Importer::Read(options.model, options.choices));
  ImportTuning tuning;
  if (!options.no_trials) {
    Say("trying a few gains and cadences, for about half a minute; --no-trials skips that");
    const auto tuned = TuneByTrials(importer);
    if (absl::IsAborted(tuned.status())) return tuned.status();
    // The user needs the files to mend what stopped the trials.
    if (!tuned.ok())
      Say(absl::StrCat("the guesses stay, because a trial failed: ", tuned.status().message()));
    tuning = tuned.value_or(tuning);
  }
  ABSL_ASSIGN_OR_RETURN(const ImportedRobot robot, importer.Propose(tuning));
  ABSL_ASSIGN_OR_RETURN(const Path task, WriteImported(robot, options.out));
  for (const std::string& note : robot.notes) std::cout << note << "\n";
  std::cout << "the gait's period is " << robot.period_s << " s\n";
  ABSL_ASSIGN_OR_RETURN(const auto compiled, CompileTask(task, {}));
  for (const Finding& finding : ReviewTask(compiled)) {
    if (!finding.passed)
      std::cout << "To fix: " << finding.question << " No: " << finding.answer << "\n";
  }
  std::cout << "Next: " << CommandName() << " train " << ShellWord(task.string()) << "\n";
  return absl::OkStatus();
}

absl::Status CheckCommand(const CheckOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const auto compiled, CompileTask(options.task, options.settings));
  std::optional<v1::Levels> levels;
  if (!options.at.empty()) {
    ABSL_ASSIGN_OR_RETURN(levels, ShowAt(compiled->bundle.task(), options.at));
  }
  // After a task, the findings are comments, so that the whole is YAML.
  const char* lead = levels ? "# " : "";
  if (!compiled->engine_note.empty())
    std::cout << lead
              << "It will train on MuJoCo, because the batched engine cannot do this model: "
              << compiled->engine_note << "\n";
  if (const auto& welded = compiled->test_robot->welded_joints; !welded.empty()) {
    std::cout << lead
              << "The model lacks these held joints, so training and tests take them to be rigid: "
              << absl::StrJoin(NamesOf(welded), ", ") << "\n";
  }
  int failed = 0;
  for (const Finding& finding : ReviewTask(compiled, levels)) {
    std::cout << lead << finding.question << (finding.passed ? " yes: " : " NO: ") << finding.answer
              << "\n";
    failed += !finding.passed;
  }
  return failed == 0
             ? absl::OkStatus()
             : absl::AbortedError(absl::StrCat(options.task, " fails ", failed, " of the checks"));
}

}  // namespace stride
