#ifndef STRIDE_SERVICES_EXPERIMENTS_SIDE_BY_SIDE_H_
#define STRIDE_SERVICES_EXPERIMENTS_SIDE_BY_SIDE_H_

#include <functional>

#include "services/experiments/sweep.h"

namespace stride {

// How many of these runs this machine holds at once: one for each core, as far as memory goes.
int RunsThatFit(std::span<const Sweep::Run> runs);

// Of a whole sweep, at one moment.
struct SweepProgress {
  struct Run {
    // "waiting", "training", "done", or why it failed.
    std::string state = "waiting";
    int64_t steps = 0;
  };

  std::vector<Run> runs;
  double steps = 0, total_steps = 0, steps_per_s = 0;
};

// Trains each run in a process of its own, `jobs` at a time, prints the progress of them all, and
// gives that to `watch` too. A process gets `arguments` and then `--index N`. With more than one at
// a time, its output goes to a log beside its folder. Returns each run's result, which after a stop
// signal means nothing.
std::vector<absl::Status> TrainSideBySide(std::span<const Sweep::Run> runs,
                                          const std::vector<std::string>& arguments, int jobs,
                                          const std::function<void(const SweepProgress&)>& watch);

}  // namespace stride

#endif  // STRIDE_SERVICES_EXPERIMENTS_SIDE_BY_SIDE_H_
