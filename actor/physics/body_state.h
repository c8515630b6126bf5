// What only a simulator knows. Rewards, the critic and tests may read it; a policy never does.
#ifndef STRIDE_ACTOR_PHYSICS_BODY_STATE_H_
#define STRIDE_ACTOR_PHYSICS_BODY_STATE_H_

#include <array>

#include "common/policy/sensor_frame.h"

namespace stride {

struct FootBodyState {
  Vector3 position_world_m{}, velocity_world_m_s{}, force_world_n{};
  double yaw_rad = 0;
  // Above the ground: the foot's frame, and the lowest point of its sole.
  double height_m = 0, clearance_m = 0;
  // Summed over its contacts.
  double slip_times_force_w = 0;
  // The middle of the sole's underside.
  Vector3 sole_world_m{};

  bool InContact() const { return force_world_n[2] > 1; }
  bool Loaded() const {
    return Square(force_world_n[0]) + Square(force_world_n[1]) + Square(force_world_n[2]) > 1;
  }
};

struct BodyState {
  // What perfect sensors would read.
  SensorFrame exact;
  Vector3 position_world_m{};
  Vector3 velocity_base_m_s{};
  // In the base's frame without its roll and pitch.
  Vector3 velocity_yaw_m_s{};
  Vector3 down_base{0, 0, -1};
  double yaw_rad = 0, yaw_rate_world_rad_s = 0;
  // Of the base, above the ground; on stairs, above the lower sole.
  double height_m = 0;
  JointValues torques_nm{};
  // The integral of |torque × speed| over the last control step.
  double work_j = 0;
  // Left, then right.
  std::array<FootBodyState, 2> feet;
  std::array<Vector3, 2> knees_world_m{};
  int penalized_links_in_contact = 0;
  bool trunk_on_ground = false;
  // Anything but a foot, or a leg against a stair.
  bool body_on_ground = false;
  bool self_collision = false;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_PHYSICS_BODY_STATE_H_
