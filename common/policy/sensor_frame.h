#ifndef STRIDE_COMMON_POLICY_SENSOR_FRAME_H_
#define STRIDE_COMMON_POLICY_SENSOR_FRAME_H_

#include <algorithm>
#include <array>
#include <optional>

#include "common/base/geometry.h"
#include "common/base/numbers.h"

namespace stride {

inline constexpr int kMaxJoints = 64;

// A value for each joint, in the policy's order.
using JointValues = std::array<double, kMaxJoints>;

// No real angle, speed or spin is larger.
inline constexpr float kLargestReading = 1000;

// Points in the base's frame, which a driver works out from the robot's kinematics.
struct BodyPoints {
  Vector3 com_base_m{};
  // The soles' centres: left, then right.
  std::array<Vector3, 2> soles_base_m{};
};

// What a policy may need beyond an IMU and encoders.
enum class Estimate { kNone, kVelocity, kPosition, kBodyPoints };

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
    const BodyPoints points = body_points.value_or(BodyPoints{});
    if (!AllSane(position_world_m.value_or(Vector3{})) || !possible(points.com_base_m) ||
        !std::ranges::all_of(points.soles_base_m, possible)) {
      return "estimates";
    }
    return possible({joint_positions_rad.data(), joints}) &&
                   possible({joint_velocities_rad_s.data(), joints})
               ? ""
               : "joints";
  }
  // Its yaw matters only to `footsteps` and inputs named *_world. Need not have exactly unit
  // length.
  Quaternion world_from_base;
  Vector3 angular_velocity_base_rad_s{};
  JointValues joint_positions_rad{};
  JointValues joint_velocities_rad_s{};
  // Estimates, needed only by policies whose inputs declare them.
  std::optional<Vector3> linear_velocity_base_m_s;
  std::optional<Vector3> position_world_m;
  std::optional<BodyPoints> body_points;
};

// Where a sole's centre is to go, in the world.
struct Footstep {
  Vector3 position_m{};
  double heading_rad = 0;
  // Otherwise the foot stays where it is.
  bool lifts = false;
};

// The velocity asked of the base, in its own frame; or the next two footsteps.
struct Command {
  double vx_m_s = 0;
  double vy_m_s = 0;
  double yaw_rate_rad_s = 0;
  std::array<Footstep, 2> footsteps{};

  double PlanarSpeed() const { return std::sqrt(vx_m_s * vx_m_s + vy_m_s * vy_m_s); }
  bool HasFootsteps() const { return footsteps[0].lifts || footsteps[1].lifts; }
  bool IsZero() const {
    return vx_m_s == 0 && vy_m_s == 0 && yaw_rate_rad_s == 0 && !HasFootsteps();
  }
  Command WithDeadband(double deadband_m_s) const {
    return PlanarSpeed() < deadband_m_s ? Command{0, 0, yaw_rate_rad_s, footsteps} : *this;
  }
};

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_SENSOR_FRAME_H_
