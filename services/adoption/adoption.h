#ifndef STRIDE_SERVICES_ADOPTION_ADOPTION_H_
#define STRIDE_SERVICES_ADOPTION_ADOPTION_H_

#include <memory>

#include "common/policy/policy.h"

namespace stride {

struct CompiledTask;

// A policy from a network that was trained on this task's observations and actions, as from Python.
absl::StatusOr<std::shared_ptr<const Policy>> AdoptForTask(const Path& onnx,
                                                           const CompiledTask& trained_on);

// A policy from an ONNX file and its description, a YAML file. One that Stride exported needs none.
absl::StatusOr<std::shared_ptr<const Policy>> Adopt(const Path& onnx, const Path& description);

}  // namespace stride

#endif  // STRIDE_SERVICES_ADOPTION_ADOPTION_H_
