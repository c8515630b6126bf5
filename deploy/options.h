#ifndef STRIDE_DEPLOY_OPTIONS_H_
#define STRIDE_DEPLOY_OPTIONS_H_

#include <string>
#include <vector>

namespace stride {

// The limits that the controller keeps. docs/deployment.md says what each does.
struct ControllerOptions {
  // The ramp to the rest pose takes this long, or longer if a joint would go too fast.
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

  // Runs a policy that failed its test, or that never had one.
  bool allow_unproven_policy = false;

  // To arm; and to run, for which it must also have been still for `still_s`.
  double max_arming_tilt_rad = 0.35, max_starting_tilt_rad = 0.2;
  double max_pose_error_rad = 0.4;
  double still_s = 0.25;
  // How fast the velocity command may change.
  double max_acceleration_m_s2 = 1, max_yaw_acceleration_rad_s2 = 2;

  // How fast another program may move a held joint's target.
  double max_held_speed_rad_s = 1;

  double max_spin_rad_s = 20;
  double max_frozen_s = 0.1;
  double max_stall_s = 1;
  // The root mean square of the driven joints' speeds, over the last half second or so.
  double max_sustained_speed_rad_s = 4.5;
  // The first of each pair brings the robot to a stand, and the second damps it.
  double warm_c = 90, max_temperature_c = 110;
  double low_battery_fraction = 0.2, min_battery_fraction = 0.05;

  // For a stop before there is a policy to give the gains: N m s / rad, and N m.
  double fallback_kd = 1, fallback_torque_limit_nm = 10;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_OPTIONS_H_
