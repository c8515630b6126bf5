// The quantities that the safety rules are about.
#ifndef STRIDE_DEPLOY_SAFETY_H_
#define STRIDE_DEPLOY_SAFETY_H_

#include <utility>

#include "deploy/hardware.h"
#include "stride/v1/policy.pb.h"

namespace stride {

inline double TiltRad(const Quaternion& world_from_base) {
  return std::acos(std::clamp(-world_from_base.Normalized().Down()[2], -1.0, 1.0));
}

// Where the joint can be.
std::pair<double, double> RangeOfMotionRad(const v1::PolicyJoint& joint);

// What the command asks of a joint at this position and speed, before any limit.
inline double AskedTorqueNm(const MotorCommand& command, double position_rad,
                            double velocity_rad_s) {
  return command.kp * (command.target_rad - position_rad) - command.kd * velocity_rad_s;
}

// Softens both gains alike, so that the torque at this position and speed is within the limit.
void HoldTorque(double position_rad, double velocity_rad_s, MotorCommand* command);

}  // namespace stride

#endif  // STRIDE_DEPLOY_SAFETY_H_
