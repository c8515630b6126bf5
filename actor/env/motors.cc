#include "actor/env/motors.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "actor/env/motors.cc"
#include "hwy/foreach_target.h"
// What follows is compiled once for each instruction set.
#include "common/lanes/real-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stride::HWY_NAMESPACE {

Lanes DriveMotors(const MotorStep& step, std::span<Lanes> torques_nm) {
  const float steepness = 1 / std::max(1 - step.full_torque_speed_fraction, 1e-6F);
  Lanes power_w;
  for (size_t j = 0; j < step.motors.size(); ++j) {
    const Motor& motor = step.motors[j];
    const float per_speed_limit = 1 / motor.speed_limit_rad_s;
    for (int first = 0; first < kLanes; first += kWidth) {
      Real target = Load(step.targets_rad[j], first);
      if (j < step.older_targets_rad.size())
        target += Load(step.older_share, first) * (Load(step.older_targets_rad[j], first) - target);
      const Real measured = Load(step.angles_rad[j], first) + Load(motor.encoder_offset_rad, first);
      const Real speed = Load(step.speeds_rad_s[j], first);
      const Real asked =
          Load(motor.kp, first) * (target - measured) - Load(motor.kd, first) * speed;
      // A motor drives less as it nears its top speed, but always brakes in full.
      const Real share = Clamp((1 - Abs(speed) * per_speed_limit) * steepness, 0, 1);
      const Real limit = motor.torque_limit_nm * Select(asked * speed > 0, share, 1);
      const Real torque = Load(motor.strength, first) * Clamp(asked, -limit, limit);
      Store(torque, torques_nm[j], first);
      Store(Load(power_w, first) + Abs(torque * speed), power_w, first);
    }
  }
  return power_w;
}

}  // namespace stride::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stride {

HWY_EXPORT(DriveMotors);

Lanes DriveMotors(const MotorStep& step, std::span<Lanes> torques_nm) {
  return HWY_DYNAMIC_DISPATCH(DriveMotors)(step, torques_nm);
}

}  // namespace stride
#endif  // HWY_ONCE
