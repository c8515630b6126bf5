#include "common/policy/reference.h"

#include <algorithm>

#include "common/base/numbers.h"
#include "common/base/status.h"
#include "common/policy/gait_clock.h"

namespace stride {

namespace {

using Pose = std::array<double, kPosePoints + kMaxJoints>;

// Linear in speed and in phase.
Pose Sample(const v1::ReferenceGait& gait, int width, double speed_m_s, double phase) {
  const auto& speeds = gait.speeds_m_s();
  const int above = std::min<int>(std::ranges::lower_bound(speeds, speed_m_s) - speeds.begin(),
                                  speeds.size() - 1);
  const int below = std::max(above - 1, 0);
  const double faster =
      above == below ? 0
                     : std::min(1.0, (speed_m_s - speeds[below]) / (speeds[above] - speeds[below]));
  const double place = (phase - std::floor(phase)) * gait.phases(),
               later = place - std::floor(place);
  Pose pose{};
  const auto add = [&](int speed, int offset, double weight) {
    const int row = speed * gait.phases() + (static_cast<int>(place) + offset) % gait.phases();
    for (int i = 0; const float value : Row(View(gait.poses()), row, width))
      pose[i++] += weight * value;
  };
  add(below, 0, (1 - faster) * (1 - later));
  add(below, 1, (1 - faster) * later);
  add(above, 0, faster * (1 - later));
  add(above, 1, faster * later);
  return pose;
}

}  // namespace

std::array<double, kPosePoints> PosePoints(const BodyPoints& points,
                                           const Quaternion& world_from_base) {
  const double yaw_rad = world_from_base.YawRad();
  const auto& [left_m, right_m] = points.soles_base_m;
  std::array<double, kPosePoints> values{};
  double* out = values.data();
  for (const Vector3& point_m :
       {Minus(points.com_base_m, Lerp(left_m, right_m, 0.5)), left_m, right_m}) {
    out = std::ranges::copy(Yawed(world_from_base.BodyToWorld(point_m), -yaw_rad), out).out;
  }
  return values;
}

absl::Status CheckReference(const v1::PolicyInterface& interface) {
  if (!interface.has_reference()) return absl::OkStatus();
  const v1::ReferenceGait& gait = interface.reference();
  const auto& speeds = gait.speeds_m_s();
  if (speeds.empty() || speeds.size() > 1000 || !AllSane(speeds) ||
      std::ranges::adjacent_find(speeds, std::greater_equal()) != speeds.end() ||
      gait.phases() < 2 || gait.phases() > 1000 || !AllSane(gait.poses()) ||
      gait.poses_size() !=
          speeds.size() * gait.phases() * (kPosePoints + interface.joints_size())) {
    return Invalid("the reference gait has the wrong shape, or a value that is not finite");
  }
  return absl::OkStatus();
}

ReferenceErrors ErrorsFromReference(const v1::PolicyInterface& interface,
                                    const SensorFrame& sensors, const Command& command,
                                    double phase) {
  const v1::ReferenceGait& gait = interface.reference();
  const double gap = 1.0 / gait.phases(), gap_s = gap * GaitPeriodS(interface, command);
  const auto sample = [&](double at) {
    return Sample(gait, kPosePoints + interface.joints_size(), command.vx_m_s, at);
  };
  const Pose before = sample(phase - gap), now = sample(phase), after = sample(phase + gap);
  const auto points =
      PosePoints(sensors.body_points.value_or(BodyPoints{}), sensors.world_from_base.Normalized());
  ReferenceErrors errors;
  for (int i = 0; i < kPosePoints; ++i)
    (i < 3 ? errors.com_m[i] : errors.soles_m[i - 3]) = points[i] - now[i];
  for (int j = 0, i = kPosePoints; j < interface.joints_size(); ++j, ++i) {
    errors.joints_rad[j] = sensors.joint_positions_rad[j] - now[i];
    errors.joints_rad_s[j] =
        sensors.joint_velocities_rad_s[j] - (after[i] - before[i]) / (2 * gap_s);
  }
  return errors;
}

}  // namespace stride
