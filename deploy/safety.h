// The limits that the controller keeps.
#ifndef STRIDE_DEPLOY_SAFETY_H_
#define STRIDE_DEPLOY_SAFETY_H_

#include <string>
#include <vector>

#include "deploy/hardware.h"
#include "deploy/state.h"

namespace stride {

struct ControllerOptions {
  double ramp_s = 2;
  double max_tilt_rad = 0.8;
  double max_sensor_age_s = 0.03;
  // Between calls of Step, which should come at 500 Hz or so.
  double max_step_gap_s = 0.025;
  // How long a motor command is good for.
  double command_lifetime_s = 0.05;
  // With no velocity command for this long, the last one fades to zero over `fade_s`.
  double velocity_timeout_s = 0.5;
  double fade_s = 1;
  // In query mode, how long to wait for the server. At most half the policy's period is used.
  double reply_deadline_s = 0.008;
  // Computes everything, and never calls Hardware::Write.
  bool dry_run = false;
  // Frozen joints that this robot lacks, or that something else holds.
  std::vector<std::string> absent_joints{};
};

// The first rule that these readings of `joints` joints break.
Fault CheckReadings(const Readings& readings, int joints, double now_s,
                    const ControllerOptions& options);

// Softens both gains alike, so that the torque at this position and speed is within the limit.
void HoldTorque(double position_rad, double velocity_rad_s, MotorCommand* command);

}  // namespace stride

#endif  // STRIDE_DEPLOY_SAFETY_H_
