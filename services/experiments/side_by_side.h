#ifndef STRIDE_SERVICES_EXPERIMENTS_SIDE_BY_SIDE_H_
#define STRIDE_SERVICES_EXPERIMENTS_SIDE_BY_SIDE_H_

#include "services/experiments/sweep.h"

namespace stride {

// How many of these runs this machine holds at once: one for each core, as far as memory goes.
int RunsThatFit(std::span<const Sweep::Run> runs);

// Trains each run in a process of its own, `jobs` at a time, and shows the progress of them all. A
// process gets `arguments` and then `--index N`. With more than one at a time, its output goes to a
// log beside its folder. Returns each run's result, which after a stop signal means nothing.
std::vector<absl::Status> TrainSideBySide(std::span<const Sweep::Run> runs,
                                          const std::vector<std::string>& arguments, int jobs);

}  // namespace stride

#endif  // STRIDE_SERVICES_EXPERIMENTS_SIDE_BY_SIDE_H_
