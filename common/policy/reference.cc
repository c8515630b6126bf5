#include "common/policy/reference.h"

#include <algorithm>

#include "common/base/numbers.h"
#include "common/base/status.h"
#include "common/policy/gait_clock.h"

namespace stride {

namespace {

using Pose = std::array<double, kPosePoints + kMaxJoints>;

// Linear in speed and in phase.
Pose PoseAt(const v1::ReferenceGait& gait, int width, double speed_m_s, double phase) {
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

void ReferenceBatch::Sample(int lane, const v1::PolicyInterface& interface, const Command& command,
                            double phase) {
  const v1::ReferenceGait& gait = interface.reference();
  const double gap = 1.0 / gait.phases(), gap_s = gap * GaitPeriodS(interface, command);
  const auto pose = [&](double at) {
    return PoseAt(gait, kPosePoints + interface.joints_size(), command.vx_m_s, at);
  };
  const Pose before = pose(phase - gap), now = pose(phase), after = pose(phase + gap);
  SetLane(com_m, lane, now);
  for (int foot = 0; foot < 2; ++foot) SetLane(soles_m[foot], lane, &now[3 + 3 * foot]);
  for (int j = 0, i = kPosePoints; j < interface.joints_size(); ++j, ++i) {
    joints_rad[j][lane] = now[i];
    joints_rad_s[j][lane] = (after[i] - before[i]) / (2 * gap_s);
  }
}

}  // namespace stride
