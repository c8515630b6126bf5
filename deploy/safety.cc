#include "deploy/safety.h"

#include <cmath>

namespace stride {

std::pair<double, double> RangeOfMotionRad(const v1::PolicyJoint& joint) {
  if (joint.has_lower_stop_rad()) return {joint.lower_stop_rad(), joint.upper_stop_rad()};
  // A joint that was welded in training has no known range.
  const double unknown_rad = joint.min_rad() == joint.max_rad() ? kTwoPi : 0;
  return {joint.min_rad() - unknown_rad, joint.max_rad() + unknown_rad};
}

void HoldTorque(double position_rad, double velocity_rad_s, MotorCommand* command) {
  const double torque_nm = std::abs(AskedTorqueNm(*command, position_rad, velocity_rad_s));
  if (torque_nm <= command->torque_limit_nm) return;
  command->kp *= command->torque_limit_nm / torque_nm;
  command->kd *= command->torque_limit_nm / torque_nm;
}

}  // namespace stride
