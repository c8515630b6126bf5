// From a command line to a run that is ready to train, new or resumed.
#ifndef STRIDE_SERVICES_TRAINING_RUN_SETUP_H_
#define STRIDE_SERVICES_TRAINING_RUN_SETUP_H_

#include <memory>
#include <string>
#include <vector>

#include "actor/env/compiled_task.h"
#include "learner/ppo/algorithm.h"
#include "learner/run/run_folder.h"

namespace stride {

enum class Resume { kNever, kAlways, kIfThere };

struct RunOptions {
  // Empty means the stored task when resuming, and otherwise x2-walk.
  std::string task;
  // Each is key=value.
  std::vector<std::string> settings;
  // Empty means a folder under runs/.
  Path out;
  Resume resume = Resume::kNever;
  // A POLICY to start from, or empty.
  std::string from;
  // On resuming, refuses a task that has changed since, and does not only say so.
  bool same_task = false;
  // Empty fields take the stored run's values, or the defaults.
  v1::Compute compute;
};

struct OpenedRun {
  RunFolder folder;
  std::shared_ptr<const CompiledTask> compiled;
  v1::Checkpoint state;
  // For the calling thread.
  std::unique_ptr<Algorithm> algorithm;
};

// Checks all input before it writes anything.
absl::StatusOr<OpenedRun> OpenRun(const RunOptions& options);

}  // namespace stride

#endif  // STRIDE_SERVICES_TRAINING_RUN_SETUP_H_
