#ifndef STRIDE_SERVICES_CLI_TRAINING_COMMANDS_H_
#define STRIDE_SERVICES_CLI_TRAINING_COMMANDS_H_

#include <sys/types.h>

#include "services/training/actor_client.h"
#include "services/training/session.h"

namespace stride {

absl::Status TrainCommand(const TrainOptions& options);
// `parent` is the learner's process if it started this one, and otherwise zero.
absl::Status ActorCommand(const ActorOptions& options, const std::string& metrics_address,
                          pid_t parent);
absl::Status InspectCommand(const Path& run, bool as_json);
// Does a run's failed work item again, here.
absl::Status ReplayItemCommand(const Path& run);

}  // namespace stride

#endif  // STRIDE_SERVICES_CLI_TRAINING_COMMANDS_H_
