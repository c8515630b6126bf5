#ifndef STRIDE_SERVICES_TRAINING_SESSION_H_
#define STRIDE_SERVICES_TRAINING_SESSION_H_

#include <optional>
#include <vector>

#include "learner/trainer.h"
#include "services/rpc/server.h"
#include "services/training/run_setup.h"

namespace stride {

struct TrainOptions {
  RunOptions run;
  // When to stop. Without it, at the task's length.
  std::optional<int64_t> steps;
  // Local actor processes. Without it, one for each core or shard.
  std::optional<int> actors;
  ListenOptions listen;
  // Once training is complete, serves until signalled.
  bool stay = false;
  // Empty means the run's own.
  Path token;
  // Writes report.html unless it is stopped; and serves a page meanwhile.
  bool report = true, live_page = true;
  // No progress, and no pages.
  bool quiet = false;
};

struct TrainOutcome {
  Path folder;
  v1::Checkpoint state;
  // By a signal.
  bool stopped = false;
};

// Opens the run, serves actors, and trains until done or signalled.
absl::StatusOr<TrainOutcome> Train(const TrainOptions& options,
                                   std::vector<TrainingObserver*> observers = {});

}  // namespace stride

#endif  // STRIDE_SERVICES_TRAINING_SESSION_H_
