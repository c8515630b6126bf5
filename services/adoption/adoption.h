#ifndef STRIDE_SERVICES_ADOPTION_ADOPTION_H_
#define STRIDE_SERVICES_ADOPTION_ADOPTION_H_

#include <memory>

#include "common/policy/policy.h"

namespace stride {

// A policy from an ONNX file and its description, a YAML file. One that Stride exported needs none.
absl::StatusOr<std::shared_ptr<const Policy>> Adopt(const Path& onnx, const Path& description);

}  // namespace stride

#endif  // STRIDE_SERVICES_ADOPTION_ADOPTION_H_
