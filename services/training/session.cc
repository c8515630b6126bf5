#include "services/training/session.h"

#include "absl/cleanup/cleanup.h"
#include "common/clock.h"
#include "common/task/task.h"
#include "learner/dispatch/result_check.h"
#include "learner/run/run_state.h"
#include "services/export/tensorboard.h"
#include "services/platform/process.h"
#include "services/reports/live_page.h"
#include "services/reports/page.h"
#include "services/rpc/metrics_server.h"
#include "services/training/local_actors.h"
#include "services/training/metrics.h"
#include "services/training/progress.h"
#include "services/training/rollout_service.h"

namespace stride {

namespace {

struct SignalWatcher final : TrainingObserver {
  bool WantsToStop() const override { return StopRequested(); }
};

// The run is saved by now, and the report is written whole or not at all.
Path ReportUnlessStopped(const Path& run, const v1::Checkpoint& state, LivePage* page) {
  Say("writing the report");
  if (page != nullptr) page->OnReporting(state);
  const std::jthread watcher([&](const std::stop_token& done) {
    while (!done.stop_requested() && !StopRequested())
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (done.stop_requested()) return;
    const std::string advice =
        absl::StrCat("To write its report: ", CommandName(), " report ", ShellWord(run.string()));
    Say("the run is saved. " + advice);
    if (page != nullptr) page->End(state, {"done", advice});
    std::_Exit(0);
  });
  const auto report =
      WriteReport(run, state,
                  IsJudged(state) && FinalVerdict(state).walks() ? ReportDepth::kThorough
                                                                 : ReportDepth::kQuick);
  if (!report.ok())
    Say(absl::StrCat("the run is saved, but has no report: ", report.status().message()));
  return report.value_or(Path());
}

Ending EndingOf(const absl::Status& trained, const Path& run, const v1::Checkpoint& state,
                const Path& report) {
  const std::string resume =
      absl::StrCat(CommandName(), " train --out ", ShellWord(run.string()), " --resume");
  if (absl::IsCancelled(trained))
    return {"stopped", "The run is saved, and goes on with: " + resume};
  if (!trained.ok()) return {"failed", std::string(trained.message())};
  return {"done",
          StepsOf(state) < state.bundle().task().steps()
              ? "The task has more steps, and goes on with: " + resume
              : "",
          report};
}

// The arguments by which an actor on this machine reaches the server.
std::vector<std::string> ActorArguments(const TrainOptions& options, Address address,
                                        const Path& token) {
  if (address.host == "0.0.0.0" || address.host == "[::]") address.host = "127.0.0.1";
  if (options.listen.certs.empty()) return {"--learner", address.ToString(), "--token", token};
  return {"--learner", address.ToString(), "--certs",
          (options.listen.certs / "../actor").lexically_normal()};
}

}  // namespace

absl::StatusOr<TrainOutcome> Train(const TrainOptions& options,
                                   std::vector<TrainingObserver*> observers) {
  const double start_s = SteadySeconds();
  CatchStopSignals();
  ABSL_RETURN_IF_ERROR(RpcServer::Check(options.listen));
  ABSL_ASSIGN_OR_RETURN(const auto metrics, MetricsServer::Start(options.listen.metrics));
  ABSL_ASSIGN_OR_RETURN(OpenedRun run, OpenRun(options.run));
  const Path& folder = run.folder.path();
  const v1::Task& task = run.compiled->bundle.task();
  const v1::TensorSpec& shape = run.compiled->shape;
  const int64_t last_update = UpdatesFor(task, options.steps.value_or(task.steps()));

  const Path token_path = options.token.empty() ? TokenPath(folder) : options.token;
  ABSL_ASSIGN_OR_RETURN(const std::string token, EnsureToken(token_path));
  WorkExchange exchange(task, shape);
  RolloutService rollouts(run.state, Access(token), &exchange, Say);
  PolicyStore store(folder, Say);
  const auto serving_metrics = ServingMetrics(metrics->registry());
  PolicyService policies(&store, Access(token), serving_metrics.get());
  ABSL_ASSIGN_OR_RETURN(
      const auto server,
      RpcServer::Start(options.listen, {&rollouts, &policies},
                       std::max(MaxMessageBytes(task, shape), kPolicyFile.max_bytes + 1024)));
  // Before the server stops, or it would wait for the actors' streams.
  const absl::Cleanup close = [&] { exchange.Close(); };
  const auto learner_metrics =
      LearnerMetrics(metrics->registry(), run.state, last_update, exchange, rollouts);
  observers.push_back(learner_metrics.get());

  const int actor_count = options.actors.value_or(std::min(UsableCores(), ShardCount(task)));
  const std::vector<std::string> arguments = ActorArguments(options, server->address(), token_path);
  LocalActors actors(actor_count, arguments);
  observers.push_back(&actors);
  Progress progress(last_update, exchange, actor_count > 0);
  TensorBoardLog tensorboard(folder, run.state);
  observers.push_back(&tensorboard);
  std::unique_ptr<LivePage> page;
  if (!options.quiet) {
    observers.push_back(&progress);
    if (options.live_page) {
      ABSL_ASSIGN_OR_RETURN(
          page, LivePage::Start(folder, run.state, last_update, shape.interface(), exchange));
      observers.push_back(page.get());
    }
    Say(absl::StrCat("training ", run.state.bundle().name(), " in ", folder.string(), " with ",
                     actor_count, " local actors, in ", run.state.compute().precision(),
                     "\nlistening on ", server->address().ToString(), " with metrics at ",
                     metrics->url(), page != nullptr ? "\nwatch it at " + page->url() : ""));
    if (!run.compiled->engine_note.empty())
      Say("training on MuJoCo, which is slower, because the batched engine cannot do this model: " +
          run.compiled->engine_note);
    if (actor_count == 0) {
      Say(absl::StrCat("add actors with: ", CommandName(), " actor ",
                       absl::StrJoin(arguments, " ", [](std::string* out, const std::string& word) {
                         *out += ShellWord(word);
                       })));
    }
  }

  SignalWatcher signals;
  observers.push_back(&signals);
  const absl::Status trained = Trainer::Run(
      {shape, *run.algorithm, exchange, run.folder, observers, start_s}, last_update, &run.state);
  rollouts.Close(/*complete=*/trained.ok());
  const Path report = trained.ok() && options.report && !options.quiet
                          ? ReportUnlessStopped(folder, run.state, page.get())
                          : Path();
  if (page != nullptr)
    page->End(run.state, EndingOf(actors.status().ok() ? trained : actors.status(), folder,
                                  run.state, report));
  if (trained.ok() && options.stay) {
    Say("training is complete; serving until stopped");
    WaitForStop();
  }
  ABSL_RETURN_IF_ERROR(actors.status());
  if (!trained.ok() && !absl::IsCancelled(trained)) return trained;
  return TrainOutcome{folder, std::move(run.state), !trained.ok()};
}

}  // namespace stride
