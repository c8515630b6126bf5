#ifndef STRIDE_SERVICES_EXPORT_WANDB_H_
#define STRIDE_SERVICES_EXPORT_WANDB_H_

#include <span>
#include <string>

#include "common/base/files.h"
#include "stride/v1/checkpoint.pb.h"

namespace stride {

// Writes a run's settings and curves as an offline run for `wandb sync`, and returns its folder.
// Syncing TensorBoard files instead would drop the tags.
absl::StatusOr<Path> WriteWandbRun(const Path& run, const v1::Checkpoint& state,
                                   const std::string& project, std::span<const std::string> tags);

}  // namespace stride

#endif  // STRIDE_SERVICES_EXPORT_WANDB_H_
