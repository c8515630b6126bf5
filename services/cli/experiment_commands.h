#ifndef STRIDE_SERVICES_CLI_EXPERIMENT_COMMANDS_H_
#define STRIDE_SERVICES_CLI_EXPERIMENT_COMMANDS_H_

#include "services/evaluation/footstep_request.h"
#include "services/evaluation/subject.h"
#include "services/training/session.h"

namespace stride {

struct SweepOptions {
  std::string file;
  // Its run's `out` is the sweep's folder, and its settings are for every variant.
  TrainOptions train;
  std::vector<int64_t> seeds;
  std::optional<int> jobs, index;
  // The sweep that started this process for one run, or 0.
  pid_t parent = 0;
};

struct CompareOptions {
  std::vector<Path> runs;
  v1::Conditions conditions;
  int episodes = kTestEpisodes;
  ModelChoice model{};
  Path out = "runs";
};

struct PlayOptions {
  std::string policy;
  v1::Conditions conditions;
  ModelChoice model;
  FootstepRequest footsteps;
  Path video;
  std::optional<double> seconds;
  int width = 640;
};

absl::Status ReportCommand(const Path& run);
absl::Status SweepCommand(const SweepOptions& options);
absl::Status CompareCommand(const CompareOptions& options);
absl::Status PlayCommand(const PlayOptions& options);

}  // namespace stride

#endif  // STRIDE_SERVICES_CLI_EXPERIMENT_COMMANDS_H_
