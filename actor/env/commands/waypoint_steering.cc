#include "actor/env/commands/waypoint_steering.h"

#include <algorithm>
#include <cmath>

namespace stride {

Command WaypointSteering::Steer(const Vector3& position_world_m, double yaw_rad) {
  const double distance_m = DistanceM(position_world_m), error_rad = HeadingErrorRad(yaw_rad);
  arrived_ = distance_m < (arrived_ ? 0.2 : 0.1);
  facing_ = std::abs(error_rad) < (facing_ ? 0.12 : 0.05);
  const Vector3 offset_m = Yawed(Minus(waypoint_.position_world_m, position_world_m), -yaw_rad);
  const double gain_per_s =
      arrived_ ? 0 : std::min(gains_.position_per_s, gains_.top_speed_m_s / distance_m);
  return {gain_per_s * offset_m[0], gain_per_s * offset_m[1],
          facing_ ? 0
                  : std::clamp(gains_.heading_per_s * error_rad, -gains_.top_rate_rad_s,
                               gains_.top_rate_rad_s)};
}

}  // namespace stride
