#include "services/training/import_trials.h"

#include "absl/strings/str_format.h"
#include "services/platform/process.h"
#include "services/training/session.h"

namespace stride {

namespace {

constexpr int64_t kTrialSteps = 700'000;

// The mean reward for each second, over the last quarter of a trial.
struct LateReward final : TrainingObserver {
  void OnUpdate(const UpdateReport& report, const v1::Checkpoint& /*state*/) override {
    if (4 * report.steps > 3 * kTrialSteps) mean += (report.reward - mean) / ++updates;
  }

  double mean = 0;
  int updates = 0;
};

absl::StatusOr<double> Try(const Importer& importer, const ImportTuning& tuning) {
  ABSL_ASSIGN_OR_RETURN(const ImportedRobot robot, importer.Propose(tuning));
  const ScratchFolder scratch;
  TrainOptions options;
  ABSL_ASSIGN_OR_RETURN(options.run.task, WriteImported(robot, scratch.path()));
  // The starter's own first stage, with a learner that is quick and not thorough.
  options.run.settings = {"networks.actor=[128, 64]", "networks.critic=[128, 64]",
                          "ppo.smoothness=0", "rollout.environments=128",
                          "physics.collisions=soles"};
  options.run.out = scratch.path() / "run";
  options.steps = kTrialSteps;
  options.quiet = true;
  LateReward reward;
  ABSL_ASSIGN_OR_RETURN(const TrainOutcome outcome, Train(options, {&reward}));
  if (outcome.stopped) return absl::AbortedError("stopped, and nothing was written");
  Say(absl::StrFormat(
      "a gait period of %.2f s, with %.2g times the guessed stiffness, earns %.1f a second",
      robot.period_s, tuning.stiffness, reward.mean));
  return reward.mean;
}

}  // namespace

absl::StatusOr<Path> WriteImported(const ImportedRobot& robot, const Path& folder) {
  ABSL_RETURN_IF_ERROR(MakeFolders(folder));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(folder / "robot.xml", robot.mjcf));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(folder / "robot.yaml", robot.robot_yaml));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(folder / "task.yaml", robot.task_yaml));
  return folder / "task.yaml";
}

absl::StatusOr<ImportTuning> TuneByTrials(const Importer& importer) {
  // Stiffer and quicker robots always learn a little sooner, and then shake and spend more. So a
  // guess gives way only to what is clearly better.
  constexpr double kMargin = 1.5;
  ImportTuning best;
  ABSL_ASSIGN_OR_RETURN(const ImportedRobot guess, importer.Propose(best));
  ABSL_ASSIGN_OR_RETURN(double most, Try(importer, best));
  for (const auto& [key, factor] :
       {std::pair{&ImportTuning::stiffness, 1.6}, {&ImportTuning::period, 1.25}}) {
    if (key == &ImportTuning::stiffness && !guess.has_guessed_gains) continue;
    for (const double value : {factor, 1 / factor}) {
      ImportTuning tuning = best;
      tuning.*key = value;
      ABSL_ASSIGN_OR_RETURN(const double earned, Try(importer, tuning));
      if (earned < most + kMargin) continue;
      best = tuning;
      most = earned;
      break;
    }
  }
  return best;
}

}  // namespace stride
