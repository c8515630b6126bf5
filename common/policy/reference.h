// Playback of the gait that a policy mimics.
#ifndef STRIDE_COMMON_POLICY_REFERENCE_H_
#define STRIDE_COMMON_POLICY_REFERENCE_H_

#include <array>

#include "absl/status/status.h"
#include "common/policy/sensor_frame.h"
#include "stride/v1/policy.pb.h"

namespace stride {

// The numbers before the joints' angles in each pose of a ReferenceGait.
inline constexpr int kPosePoints = 9;

// The robot less the reference, in the yaw frame.
struct ReferenceErrors {
  Vector3 com_m{};
  // Left, then right.
  std::array<double, 6> soles_m{};
  JointValues joints_rad{}, joints_rad_s{};
};

// The first numbers of a pose, for a body that is turned like this.
std::array<double, kPosePoints> PosePoints(const BodyPoints& points,
                                           const Quaternion& world_from_base);

absl::Status CheckReference(const v1::PolicyInterface& interface);

// At the command's forward speed, held to the reference's range. The reference must be checked.
ReferenceErrors ErrorsFromReference(const v1::PolicyInterface& interface,
                                    const SensorFrame& sensors, const Command& command,
                                    double phase);

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_REFERENCE_H_
