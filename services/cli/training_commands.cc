#include "services/cli/training_commands.h"

#include <csignal>
#include <iostream>

#include "absl/strings/str_format.h"
#include "actor/worker.h"
#include "common/task.h"
#include "learner/curriculum.h"
#include "learner/run_state.h"
#include "services/cli/output.h"
#include "services/machine.h"
#include "services/monitoring/metrics.h"
#include "services/monitoring/metrics_server.h"
#include "services/training/local_actors.h"

namespace stride {

absl::Status TrainCommand(const TrainOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const TrainOutcome outcome, Train(options));
  const v1::Checkpoint& state = outcome.state;
  const v1::EvaluationState& evaluation = state.evaluation();
  const std::string run = ShellWord(outcome.folder.string()), stride = CommandName();
  const bool unfinished = StepsOf(state) < state.bundle().task().steps() || outcome.stopped;
  std::cout << absl::StrFormat("%s at %d steps, after %.0f s. ", unfinished ? "Saved" : "Done",
                               StepsOf(state), state.elapsed_s());
  if (evaluation.has_best()) {
    std::cout << absl::StrFormat("The robot walks, and first did after %.0f s.\n",
                                 evaluation.seconds_to_walk());
    for (const std::string& failure : evaluation.best_verdict().failures())
      std::cout << "But " << failure << ".\n";
  } else {
    std::cout << "No policy has passed the walk test.\n";
  }
  if (unfinished) {
    std::cout << "Next: " << stride << " train --out " << run << " --resume\n";
  } else {
    std::cout << "Next: " << stride << " eval " << run << ", or " << stride << " export " << run
              << " --onnx policy.onnx\n";
  }
  return absl::OkStatus();
}

absl::Status ActorCommand(const ActorOptions& options, const std::string& metrics_address,
                          pid_t parent) {
  if (parent != 0) BecomeLocalActor(parent);
  // An actor has nothing to save, but a container's first process ignores signals it does not
  // handle.
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { std::_Exit(0); });
  if (parent != 0) return RunActor(options, {.notify = [](const std::string&) {}});
  ABSL_ASSIGN_OR_RETURN(const auto metrics, MetricsServer::Start(metrics_address));
  Say(absl::StrCat("an actor of ", options.threads, " threads, with metrics at ", metrics->url()));
  ActorHooks hooks{.notify = Say};
  AddActorMetrics(metrics->registry(), &hooks);
  return RunActor(options, hooks);
}

absl::Status InspectCommand(const Path& run, bool as_json) {
  ABSL_ASSIGN_OR_RETURN(const v1::Checkpoint state, LoadRun(run, Say));
  const v1::Task& task = state.bundle().task();
  const v1::EvaluationState& evaluation = state.evaluation();
  Json curricula = Json::object();
  for (const std::string& name : SortedKeys(state.curricula())) {
    const v1::CurriculumState& curriculum = state.curricula().at(name);
    curricula[name] = {{"level", CurriculumValue(task, name, curriculum.stage())},
                       {"stage", curriculum.stage()},
                       {"stages", task.curricula().at(name).stages()},
                       {"waits_for", UnmetCondition(task.curricula().at(name), curriculum)}};
    if (as_json) curricula[name]["verdicts"] = ToJson(curriculum)["verdicts"];
  }
  const bool walked = evaluation.has_seconds_to_walk();
  Print({{"task", state.bundle().name()},
         {"seed", task.seed()},
         {"steps", StepsOf(state)},
         {"updates", state.updates()},
         {"weights_sha256", WeightsSha256(state)},
         {"elapsed_s", state.elapsed_s()},
         {"walks", evaluation.has_best()},
         {"seconds_to_walk", walked ? Json(evaluation.seconds_to_walk()) : Json()},
         {"steps_to_walk", walked ? Json(evaluation.steps_to_walk()) : Json()},
         {"final_policy_update", FinalWeights(state).version()},
         {"final_policy_test", walked ? VerdictJson(evaluation.best_verdict()) : Json()},
         {"curricula", curricula},
         {"diverged_steps", state.diverged_steps()},
         {"skipped_updates", state.skipped_updates()},
         {"reproducible", state.not_reproducible().empty()},
         {"not_reproducible_because", state.not_reproducible()},
         {"compute", ToJson(state.compute())},
         {"command", state.command()},
         {"versions",
          {{"stride", state.stride_version()},
           {"checkpoint_format", kCheckpointFile.format_version},
           {"policy_format", kPolicyFile.format_version}}}},
        as_json);
  return absl::OkStatus();
}

absl::Status ReplayItemCommand(const Path& run) {
  ABSL_ASSIGN_OR_RETURN(const v1::Checkpoint state, LoadRun(run, Say));
  ABSL_ASSIGN_OR_RETURN(const std::string bytes,
                        ReadFile(FailedItemPath(run), kCheckpointFile.max_bytes));
  v1::FailedItem failed;
  if (!failed.ParseFromString(bytes))
    return Invalid(FailedItemPath(run).string(), ": not a work item");
  ABSL_ASSIGN_OR_RETURN(const auto problem, Problem::Create(state.bundle()));
  ABSL_ASSIGN_OR_RETURN(const Network network, NetworkFor(*problem, failed.weights().network()));
  v1::WorkResult result;
  Worker(problem).Do(failed.item(), network, &result);
  if (result.has_error()) return absl::InternalError(result.error());
  std::cout << "The item succeeds on this machine.\n";
  return absl::OkStatus();
}

}  // namespace stride
