#include "deploy/safety.h"

#include <cmath>

namespace stride {

Fault CheckReadings(const Readings& readings, int joints, double now_s,
                    const ControllerOptions& options) {
  // Every comparison is written to fail on NaN.
  if (!(std::abs(now_s - readings.time_s) <= options.max_sensor_age_s)) return Fault::kStaleSensors;
  if (!readings.sensors.ImpossiblePart(joints).empty()) return Fault::kBadSensors;
  const double upright = -readings.sensors.world_from_base.Normalized().Down()[2];
  return upright >= std::cos(options.max_tilt_rad) ? Fault::kNone : Fault::kTilt;
}

void HoldTorque(double position_rad, double velocity_rad_s, MotorCommand* command) {
  const double torque_nm =
      std::abs(command->kp * (command->target_rad - position_rad) - command->kd * velocity_rad_s);
  if (torque_nm <= command->torque_limit_nm) return;
  command->kp *= command->torque_limit_nm / torque_nm;
  command->kd *= command->torque_limit_nm / torque_nm;
}

}  // namespace stride
