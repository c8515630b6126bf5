// Between the frame of an IMU, which may be turned and behind joints, and that of the base.
#ifndef STRIDE_COMMON_POLICY_IMU_MOUNTING_H_
#define STRIDE_COMMON_POLICY_IMU_MOUNTING_H_

#include <span>
#include <string>
#include <vector>

#include "common/base/status.h"
#include "common/policy/sensor_frame.h"
#include "stride/v1/policy.pb.h"

namespace stride {

class ImuMounting {
 public:
  // The IMU as seen from the base, at one moment.
  struct Motion {
    // Each changes the orientation and the angular velocity.
    void ToBase(SensorFrame* sensors) const;
    void ToImu(SensorFrame* sensors) const;

    Quaternion base_from_imu{};
    Vector3 angular_velocity_base_rad_s{};
  };

  static absl::Status Check(const v1::PolicyInterface& interface);

  ImuMounting() = default;
  // For a checked interface, and readings in this order. A joint that is not there is at rest.
  ImuMounting(const v1::PolicyInterface& interface, std::span<const std::string> joint_names);

  Motion At(const SensorFrame& sensors) const;

 private:
  struct Hinge {
    size_t reading;
    double rest_rad;
    Vector3 axis;
  };

  Quaternion at_rest_;
  std::vector<Hinge> hinges_;
};

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_IMU_MOUNTING_H_
