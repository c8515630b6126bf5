#ifndef STRIDE_ACTOR_ENV_MOTORS_H_
#define STRIDE_ACTOR_ENV_MOTORS_H_

#include <span>

#include "common/lanes/lanes.h"

namespace stride {

// One joint's PD drive in each robot of a batch.
struct Motor {
  float torque_limit_nm = 0, speed_limit_rad_s = 0;
  // With their drawn factors.
  Lanes kp, kd;
  Lanes strength, encoder_offset_rad;
};

// One physics step of every motor. Spans are over the joints.
struct MotorStep {
  std::span<const Motor> motors;
  // A lane's target is this share of the way from the newer to the older. Joints past the end of
  // `older_targets_rad` have only the newer.
  std::span<const Lanes> targets_rad, older_targets_rad;
  Lanes older_share;
  std::span<const Lanes> angles_rad, speeds_rad_s;
  // Driving torque falls to zero from this fraction of the speed limit to the limit.
  float full_torque_speed_fraction;
};

// Returns the sum of |torque × speed|, in watts.
Lanes DriveMotors(const MotorStep& step, std::span<Lanes> torques_nm);

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_MOTORS_H_
