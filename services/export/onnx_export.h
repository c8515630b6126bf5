#ifndef STRIDE_SERVICES_EXPORT_ONNX_EXPORT_H_
#define STRIDE_SERVICES_EXPORT_ONNX_EXPORT_H_

#include <string>

#include "common/policy/policy.h"

namespace stride {

// The metadata that holds a Policy without its layers, in Base64, for `stride adopt`.
inline constexpr char kOnnxPolicyKey[] = "stride_policy";
// The name of the input once its clock has been set to zero in the frames that have no command.
inline constexpr char kOnnxStoppedClock[] = "obs_with_stopped_clock";

// An ONNX file of the policy's normaliser and network, with the rest of it as metadata.
absl::StatusOr<std::string> ToOnnx(const Policy& policy);

}  // namespace stride

#endif  // STRIDE_SERVICES_EXPORT_ONNX_EXPORT_H_
