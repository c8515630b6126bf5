#include "services/cli/training_commands.h"

#include <csignal>
#include <iostream>

#include "absl/strings/str_format.h"
#include "actor/worker.h"
#include "common/task/task.h"
#include "common/task/walk_verdict.h"
#include "learner/run/run_state.h"
#include "services/evaluation/policy_json.h"
#include "services/platform/json.h"
#include "services/platform/process.h"
#include "services/platform/resolve_names.h"
#include "services/reports/page.h"
#include "services/rpc/metrics_server.h"
#include "services/training/local_actors.h"
#include "services/training/metrics.h"

namespace stride {

absl::Status TrainCommand(const TrainOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const TrainOutcome outcome, Train(options));
  const v1::Checkpoint& state = outcome.state;
  const v1::EvaluationState& evaluation = state.evaluation();
  const std::string run = ShellWord(outcome.folder.string()), stride = CommandName();
  const bool unfinished = StepsOf(state) < state.bundle().task().steps() || outcome.stopped;
  std::cout << absl::StrFormat("%s at %d steps, after %.0f s. ", unfinished ? "Saved" : "Done",
                               StepsOf(state), state.elapsed_s());
  const v1::Verdict& verdict = FinalVerdict(state);
  if (verdict.walks()) {
    std::cout << "The robot walks" << (IsJudged(state) ? " on MuJoCo" : " in training's own tests");
    if (evaluation.has_seconds_to_walk())
      std::cout << absl::StrFormat(", and first did after %.0f s", evaluation.seconds_to_walk());
    std::cout << (verdict.failures().empty() ? ".\n" : ", but it fails a trial.\n");
  } else {
    std::cout
        << (evaluation.has_best()
                ? "The final policy passed the walk test in training, but fails it on MuJoCo.\n"
                : "No policy has passed the walk test.\n");
  }
  for (const std::string& failure : WorstFailures(verdict)) std::cout << "  " << failure << ".\n";
  if (unfinished) {
    std::cout << "Next: " << stride << " train --out " << run << " --resume";
    std::cout << (outcome.stopped ? "" : ", or open " + (outcome.folder / "report.html").string())
              << "\n";
  } else {
    std::cout << "Next: open " << (outcome.folder / "report.html").string() << ", or " << stride
              << " play " << run << "\n";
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
  if (std::error_code ignored; !std::filesystem::is_directory(run, ignored)) {
    ABSL_ASSIGN_OR_RETURN(const auto policy, FindPolicy(run));
    Print(PolicyJson(*policy), as_json);
    return absl::OkStatus();
  }
  ABSL_ASSIGN_OR_RETURN(const v1::Checkpoint state, LoadRun(run, Say));
  Json result = StateJson(state);
  for (Json& curriculum : result["curricula"]) {
    if (!as_json) curriculum.erase("verdicts");
  }
  Print(result, as_json);
  return absl::OkStatus();
}

absl::Status ReplayItemCommand(const Path& run) {
  ABSL_ASSIGN_OR_RETURN(const v1::Checkpoint state, LoadRun(run, Say));
  ABSL_ASSIGN_OR_RETURN(const std::string bytes,
                        ReadFile(FailedItemPath(run), kCheckpointFile.max_bytes));
  v1::FailedItem failed;
  if (!failed.ParseFromString(bytes))
    return Invalid(FailedItemPath(run).string(), ": not a work item");
  ABSL_ASSIGN_OR_RETURN(const auto compiled, CompiledTask::Create(state.bundle()));
  ABSL_ASSIGN_OR_RETURN(const Network network, NetworkFor(*compiled, failed.weights().network()));
  v1::WorkResult result;
  Worker(compiled).Do(failed.item(), network, &result);
  if (result.has_error()) return absl::InternalError(result.error());
  std::cout << "The item succeeds on this machine.\n";
  return absl::OkStatus();
}

}  // namespace stride
