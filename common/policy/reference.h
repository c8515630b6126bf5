// Playback of the gait that a policy mimics.
#ifndef STRIDE_COMMON_POLICY_REFERENCE_H_
#define STRIDE_COMMON_POLICY_REFERENCE_H_

#include <array>

#include "absl/status/status.h"
#include "common/lanes/lanes.h"
#include "common/policy/sensor_frame.h"
#include "stride/v1/policy.pb.h"

namespace stride {

// The numbers before the joints' angles in each pose of a ReferenceGait.
inline constexpr int kPosePoints = 9;

absl::Status CheckReference(const v1::PolicyInterface& interface);

// Where the reference gait is, for each robot of a batch, in the yaw frame.
struct ReferenceBatch {
  // At the command's forward speed, held to the reference's range. The reference must be checked.
  void Sample(int lane, const v1::PolicyInterface& interface, const Command& command, double phase);

  // From between the soles.
  Lanes3 com_m;
  // From the base: left, then right.
  std::array<Lanes3, 2> soles_m;
  std::array<Lanes, kMaxJoints> joints_rad, joints_rad_s;
};

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_REFERENCE_H_
