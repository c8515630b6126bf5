#ifndef STRIDE_COMMON_SENSOR_FRAME_H_
#define STRIDE_COMMON_SENSOR_FRAME_H_

#include <array>
#include <optional>

#include "common/geometry.h"
#include "common/numbers.h"

namespace stride {

inline constexpr int kMaxJoints = 64;

// A value for each joint, in the policy's order.
using JointValues = std::array<double, kMaxJoints>;

// No real angle, speed or spin is larger.
inline constexpr float kLargestReading = 1000;

// What a robot can measure. "Base" is the policy's `imu_link`.
struct SensorFrame {
  // The name of a part that no working sensor gives, looking at this many joints; or nothing.
  std::string_view ImpossiblePart(size_t joints) const {
    const auto possible = [](std::span<const double> values) {
      return AllWithin(values, kLargestReading);
    };
    if (!(std::abs(world_from_base.Norm() - 1) < 0.1)) return "orientation";
    if (!possible(angular_velocity_base_rad_s)) return "angular_velocity_rad_s";
    if (!possible(linear_velocity_base_m_s.value_or(Vector3{}))) return "linear_velocity_m_s";
    return possible({joint_positions_rad.data(), joints}) &&
                   possible({joint_velocities_rad_s.data(), joints})
               ? ""
               : "joints";
  }
  // Only its tilt matters, but for inputs named *_world. Need not have exactly unit length.
  Quaternion world_from_base;
  Vector3 angular_velocity_base_rad_s{};
  JointValues joint_positions_rad{};
  JointValues joint_velocities_rad_s{};
  // An estimate, needed only by policies that declare `base_lin_vel`.
  std::optional<Vector3> linear_velocity_base_m_s;
};

// The velocity asked of the base, in its own frame.
struct Command {
  double vx_m_s = 0;
  double vy_m_s = 0;
  double yaw_rate_rad_s = 0;

  double PlanarSpeed() const { return std::sqrt(vx_m_s * vx_m_s + vy_m_s * vy_m_s); }
  bool IsZero() const { return vx_m_s == 0 && vy_m_s == 0 && yaw_rate_rad_s == 0; }
  Command WithDeadband(double deadband_m_s) const {
    return PlanarSpeed() < deadband_m_s ? Command{0, 0, yaw_rate_rad_s} : *this;
  }
};

}  // namespace stride

#endif  // STRIDE_COMMON_SENSOR_FRAME_H_
