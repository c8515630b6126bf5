// The input is up to four requests to one session, each as edits to a good one.
#include "absl/strings/str_split.h"
#include "services/serving/control_session.h"
#include "tests/deploy/rig.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto kPolicy = stride::SmallPolicy();
  stride::ControlSession session(kPolicy);
  uint64_t sequence = 0;
  for (const std::string_view edits : absl::StrSplit(
           std::string_view(reinterpret_cast<const char*>(data), size), absl::MaxSplits("||", 3))) {
    stride::v1::ControlRequest request;
    request.set_sequence(++sequence);
    request.mutable_readings()->mutable_orientation()->set_w(1);
    request.mutable_readings()->mutable_angular_velocity_rad_s();
    request.mutable_readings()->add_joints()->set_name("hip");
    if (sequence != 2) request.mutable_readings()->add_joints()->set_name("knee");
    if (sequence == 3) kPolicy->Runner().stepper().Save(0, request.mutable_memory());
    stride::v1::ControlResponse response;
    if (!request.MergeFromString(edits) || !session.Handle(request, &response).ok()) continue;
    for (const stride::v1::JointTarget& joint : response.joints()) {
      if (!(std::abs(joint.target_rad()) <= 1)) std::abort();
    }
  }
  return 0;
}
