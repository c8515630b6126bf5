#ifndef STRIDE_ACTOR_ENV_COMMANDS_WAYPOINT_STEERING_H_
#define STRIDE_ACTOR_ENV_COMMANDS_WAYPOINT_STEERING_H_

#include "common/policy/sensor_frame.h"

namespace stride {

struct Waypoint {
  Vector3 position_world_m{};
  double heading_rad = 0;
};

struct SteeringGains {
  double position_per_s = 1.5, heading_per_s = 1.5;
  double top_speed_m_s = 0.5, top_rate_rad_s = 1;
};

// Turns a waypoint into velocity commands. Each part of the command stops once its error is small,
// and starts again only when that has grown, so that a robot which has arrived stands.
class WaypointSteering {
 public:
  WaypointSteering() = default;
  WaypointSteering(const Waypoint& waypoint, const SteeringGains& gains)
      : waypoint_(waypoint), gains_(gains) {}

  Command Steer(const Vector3& position_world_m, double yaw_rad);

  double DistanceM(const Vector3& position_world_m) const {
    return PlanarDistance(waypoint_.position_world_m, position_world_m);
  }
  double HeadingErrorRad(double yaw_rad) const {
    return WrapAngle(waypoint_.heading_rad - yaw_rad);
  }

 private:
  Waypoint waypoint_;
  SteeringGains gains_;
  bool arrived_ = false, facing_ = false;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_COMMANDS_WAYPOINT_STEERING_H_
