// What only a simulator knows of one robot, for the measures of a test.
#ifndef STRIDE_ACTOR_ENV_BODY_STATE_H_
#define STRIDE_ACTOR_ENV_BODY_STATE_H_

#include <array>

#include "actor/physics/engine.h"

namespace stride {

// A foot that the ground pushes up harder than this is in contact.
inline constexpr float kContactForceN = 1;

struct FootState {
  // The middle of the sole's underside.
  Vector3 sole_world_m{};
  Vector3 velocity_world_m_s{}, force_world_n{};
  // Of the sole's lowest point, above the ground.
  double clearance_m = 0;
  // Summed over its contacts.
  double slip_times_force_w = 0;
};

// Joints are the driven ones, and then the held ones.
struct BodyState {
  std::array<Vector3, 2> SolesWorldM() const {
    return {feet[0].sole_world_m, feet[1].sole_world_m};
  }

  // What perfect sensors would read.
  SensorFrame exact;
  Vector3 position_world_m{};
  // In the base's frame without its roll and pitch.
  Vector3 velocity_yaw_m_s{};
  double yaw_rad = 0, yaw_rate_world_rad_s = 0;
  JointValues torques_nm{};
  // The integral of |torque × speed| since the control step began.
  double work_j = 0;
  // Left, then right.
  std::array<FootState, 2> feet;
  Touches touches;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_BODY_STATE_H_
