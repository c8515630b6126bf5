#ifndef STRIDE_SERVICES_CLI_BENCH_COMMAND_H_
#define STRIDE_SERVICES_CLI_BENCH_COMMAND_H_

#include "services/training/session.h"

namespace stride {

// Trains in a temporary folder for about `seconds`, then times the parts alone.
absl::Status BenchCommand(TrainOptions options, double seconds, bool as_json);

}  // namespace stride

#endif  // STRIDE_SERVICES_CLI_BENCH_COMMAND_H_
