#include <csignal>
#include <fstream>
#include <iostream>
#include <set>

#include "learner/run/run_folder.h"
#include "learner/run/run_state.h"
#include "services/cli/experiment_commands.h"
#include "services/experiments/sweep_page.h"
#include "services/platform/process.h"
#include "services/rpc/access.h"

namespace stride {

namespace {

// A fleet joins one run after another at one address, and a GPU is one run's to use.
bool SharesOneLearner(const TrainOptions& train) {
  const ListenOptions usual;
  return train.listen.address != usual.address || train.listen.metrics != usual.metrics ||
         train.actors == 0 || train.run.compute.device() == "cuda";
}

absl::Status TrainOne(const Sweep::Run& run, const Path& folder, TrainOptions train) {
  if (SharesOneLearner(train)) train.token = TokenPath(folder);
  train.run.task = run.variant->task;
  train.run.settings = run.variant->settings;
  train.run.settings.push_back(absl::StrCat("seed=", run.seed));
  train.run.out = run.folder;
  train.run.resume = Resume::kIfThere;
  train.run.same_task = true;
  train.report = false;
  return Train(train).status();
}

// This process's own, with each run's share of the cores unless they give one.
std::vector<std::string> ArgumentsForRuns(const TrainOptions& train, int jobs) {
  std::vector<std::string> arguments;
  std::ifstream own("/proc/self/cmdline");
  for (std::string word; std::getline(own, word, '\0');) arguments.push_back(word);
  arguments.erase(arguments.begin());
  const std::string share = absl::StrCat((UsableCores() + jobs - 1) / jobs);
  if (jobs > 1 && !train.actors) arguments.insert(arguments.end(), {"--actors", share});
  if (jobs > 1 && train.run.compute.threads() == 0)
    arguments.insert(arguments.end(), {"--threads", share});
  return arguments;
}

bool IsComplete(const Sweep::Run& run) {
  const auto state = LoadRun(run.folder, [](const std::string&) {});
  return state.ok() && IsJudged(*state);
}

}  // namespace

absl::Status SweepCommand(const SweepOptions& options) {
  if (options.parent != 0) FollowParent(options.parent, SIGTERM);
  ABSL_ASSIGN_OR_RETURN(Sweep sweep, Sweep::Load(options.file, options.train.run.settings));
  if (std::set(options.seeds.begin(), options.seeds.end()).size() != options.seeds.size())
    return Invalid("--seeds: one is repeated");
  if (!options.seeds.empty()) sweep.seeds = options.seeds;
  ABSL_RETURN_IF_ERROR(RpcServer::Check(options.train.listen));
  const Path folder =
      options.train.run.out.empty() ? Path("runs") / sweep.name : options.train.run.out;
  const std::vector<Sweep::Run> runs = sweep.RunsIn(folder);
  if (options.index >= std::ssize(runs))
    return Invalid("--index: this sweep has the runs 0 to ", runs.size() - 1);
  const bool in_turn = SharesOneLearner(options.train);
  if (in_turn && options.jobs > 1)
    return Invalid("--jobs: runs that share an address, a fleet or a GPU train one at a time");
  ABSL_RETURN_IF_ERROR(MakeFolders(folder));

  CatchStopSignals();
  std::vector<absl::Status> results(runs.size());
  std::unique_ptr<SweepPage> page;
  const auto end_page = [&](const Ending& ending) {
    if (page != nullptr) page->server().End(ending);
  };
  if (options.index) {
    TrainOptions train = options.train;
    train.live_page = options.parent == 0;
    ABSL_RETURN_IF_ERROR(TrainOne(runs[*options.index], folder, train));
    // A scheduler must not take a run that it stopped for one that is done.
    if (options.parent != 0 || StopRequested())
      return StopRequested() ? absl::AbortedError("stopped and saved; the same command goes on")
                             : absl::OkStatus();
    // Whichever ends last compares them all.
    if (!std::ranges::all_of(runs, IsComplete)) return absl::OkStatus();
  } else {
    const int jobs = in_turn ? 1 : options.jobs.value_or(RunsThatFit(runs));
    ABSL_ASSIGN_OR_RETURN(page, SweepPage::Start(sweep.name, runs));
    Say(absl::StrCat("training ", runs.size(), " runs in ", folder.string(), ", ", jobs,
                     " at a time\nwatch it at ", page->server().url()));
    results = TrainSideBySide(runs, ArgumentsForRuns(options.train, jobs), jobs,
                              std::bind_front(&SweepPage::Update, page.get()));
  }
  if (StopRequested()) {
    std::cout << "Saved. The same command goes on from here.\n";
    end_page({"stopped", "Every run is saved, and the same command goes on from here."});
    return absl::OkStatus();
  }
  ReleaseStopSignals();
  std::vector<Path> done;
  std::vector<std::string> failed;
  for (size_t i = 0; i < runs.size(); ++i)
    results[i].ok() ? done.push_back(runs[i].folder)
                    : failed.push_back(absl::StrCat(runs[i].Name(), ": ", results[i].message()));
  absl::Status status =
      done.empty() ? absl::OkStatus()
                   : CompareCommand({.runs = done, .conditions = sweep.test, .out = folder});
  const Path comparison = status.ok() && !done.empty() ? folder / "compare.html" : Path();
  if (!failed.empty())
    status.Update(absl::AbortedError("some runs failed:\n" + absl::StrJoin(failed, "\n")));
  end_page({status.ok() ? "done" : "failed", std::string(status.message()), comparison});
  return status;
}

}  // namespace stride
