// The first byte chooses: the rest is a whole file, or a payload to seal, which gets past the
// checksum.
#include "common/policy/policy.h"
#include "tests/deploy/rig.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  std::string bytes(reinterpret_cast<const char*>(data) + 1, size - 1);
  if (data[0] % 3 != 0) {
    // Edits to a good policy reach deeper than bytes from nothing.
    stride::v1::Policy description =
        data[0] % 3 == 1 ? stride::SmallPolicyDescription() : stride::v1::Policy();
    if (!description.MergeFromString(bytes)) return 0;
    const auto created = description.self_test().empty() ? stride::Policy::Create(description)
                                                         : absl::UnknownError("");
    bytes = created.ok() ? (*created)->bytes() : stride::Seal(stride::kPolicyFile, description);
  }
  const auto policy = stride::Policy::Parse(bytes);
  stride::Rig rig({.ramp_s = 0, .allow_unproven_policy = true});
  if (!policy.ok() || !rig.controller.SetPolicy(*policy).ok() || !rig.controller.Arm().ok())
    return 0;
  rig.Run(0.3);
  rig.controller.Run().IgnoreError();
  rig.Run(0.1);
  for (const stride::MotorCommand& command : rig.written.joints) {
    if (!std::isfinite(command.target_rad + command.kp + command.kd)) std::abort();
  }
  return 0;
}
