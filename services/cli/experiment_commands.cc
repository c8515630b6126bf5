#include "services/cli/experiment_commands.h"

#include <iostream>

#include "services/experiments/comparison.h"
#include "services/experiments/sweep.h"
#include "services/export/wandb.h"
#include "services/platform/process.h"
#include "services/reports/page.h"
#include "services/rpc/access.h"

namespace stride {

absl::Status ReportCommand(const Path& run) {
  ABSL_ASSIGN_OR_RETURN(const v1::Checkpoint state, LoadRun(run, Say));
  Say("testing the final policy");
  ABSL_ASSIGN_OR_RETURN(const Path report, WriteReport(run, state, /*thorough=*/true));
  std::cout << "Wrote " << report.string() << "\n";
  return absl::OkStatus();
}

absl::Status WandbCommand(const WandbOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const v1::Checkpoint state, LoadRun(options.run, Say));
  ABSL_ASSIGN_OR_RETURN(const Path folder,
                        WriteWandbRun(options.run, state, options.project, options.tags));
  std::cout << "Next: wandb sync " << ShellWord(folder.string()) << "\n";
  return absl::OkStatus();
}

absl::Status SweepCommand(const SweepOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const Sweep sweep, Sweep::Load(options.file));
  ABSL_RETURN_IF_ERROR(RpcServer::Check(options.train.listen));
  const Path folder =
      options.train.run.out.empty() ? Path("runs") / sweep.name : options.train.run.out;
  ABSL_RETURN_IF_ERROR(MakeFolders(folder));
  std::vector<Path> done;
  std::vector<std::string> failed;
  // Seed by seed, so that a sweep cut short has something of every variant.
  for (const int64_t seed : sweep.seeds) {
    for (const Sweep::Variant& variant : sweep.variants) {
      TrainOptions train = options.train;
      train.run.task = variant.task;
      train.run.settings = variant.settings;
      train.run.settings.push_back(absl::StrCat("seed=", seed));
      train.run.out = folder / variant.name / absl::StrCat("seed-", seed);
      train.run.resume = Resume::kIfThere;
      train.token = TokenPath(folder);
      train.report = false;
      const absl::StatusOr<TrainOutcome> outcome = Train(train);
      if (StopRequested()) {
        std::cout << "Saved. The same command goes on from here.\n";
        return absl::OkStatus();
      }
      if (outcome.ok()) {
        done.push_back(train.run.out);
      } else {
        failed.push_back(
            absl::StrCat(variant.name, ", seed ", seed, ": ", outcome.status().message()));
        Say("failed: " + failed.back());
      }
    }
  }
  ReleaseStopSignals();
  ABSL_RETURN_IF_ERROR(
      done.empty() ? absl::OkStatus()
                   : CompareCommand({.runs = done, .conditions = sweep.test, .out = folder}));
  return failed.empty() ? absl::OkStatus()
                        : absl::AbortedError("some runs failed:\n" + absl::StrJoin(failed, "\n"));
}

absl::Status CompareCommand(const CompareOptions& options) {
  ABSL_ASSIGN_OR_RETURN(
      const std::string table,
      Compare(options.runs, options.conditions, options.episodes, options.model, options.out));
  std::cout << table;
  return absl::OkStatus();
}

}  // namespace stride
