#include "deploy/readings_monitor.h"

#include <algorithm>
#include <cmath>

#include "deploy/safety.h"

namespace stride {

namespace {

// Encoders have offsets, and stops give a little.
constexpr double kRangeMarginRad = 0.5;
// An impact drives a joint past its rated speed.
constexpr double kImpactFactor = 2, kLeastTopSpeedRadPerS = 40, kUnratedTopSpeedRadPerS = 80;
constexpr double kJumpMarginRad = 0.05, kMovedRad = 0.05, kOverloadFactor = 2;
// A target that has moved this far has moved any joint that is free.
constexpr double kTargetMovedRad = 0.2;
constexpr double kStillSpinRadPerS = 0.3, kStillJointRadPerS = 1;
constexpr double kSustainedS = 0.5;

double TopSpeedRadPerS(const v1::PolicyJoint& joint) {
  return joint.has_speed_limit_rad_s()
             ? std::max(kLeastTopSpeedRadPerS, kImpactFactor * joint.speed_limit_rad_s())
             : kUnratedTopSpeedRadPerS;
}

bool SameImu(const SensorFrame& a, const SensorFrame& b) {
  const Quaternion &p = a.world_from_base, &q = b.world_from_base;
  // Either half may freeze alone, but a coarse orientation stays the same on a robot that stands.
  return a.angular_velocity_base_rad_s == b.angular_velocity_base_rad_s ||
         (std::tie(p.w, p.x, p.y, p.z) == std::tie(q.w, q.x, q.y, q.z) &&
          Norm(a.angular_velocity_base_rad_s) > kStillSpinRadPerS);
}

}  // namespace

double ReadingsMonitor::Liveness::Note(bool changed, double now_s) {
  if (changed || now_s < changed_s) changed_s = now_s;
  changes += changed && !WasAlive();
  return now_s - changed_s;
}

Alarm ReadingsMonitor::Check(const Readings& readings, double now_s,
                             std::span<const BoundJoint> joints, const MotorCommands& asked,
                             bool running, const SensorFrame* measured) {
  Alarm alarm = CheckValues(readings, now_s, joints);
  sound_ = !alarm;
  if (alarm) moved_s_ = now_s;
  if (alarm && alarm.fault != Fault::kJointJump) return alarm;
  // Each keeps its watch up to date, whatever the others find.
  for (const Alarm& found :
       {CheckHealth(readings, joints), CheckMotion(readings.sensors, now_s, joints, running),
        CheckResponse(readings, now_s, joints, asked,
                      measured != nullptr ? *measured : readings.sensors)}) {
    if (!alarm) alarm = found;
  }
  last_ = readings;
  last_s_ = now_s;
  return alarm;
}

// Every comparison is written to fail on NaN.
Alarm ReadingsMonitor::CheckValues(const Readings& readings, double now_s,
                                   std::span<const BoundJoint> joints) const {
  const SensorFrame& sensors = readings.sensors;
  if (!(std::abs(now_s - readings.time_s) <= options_->max_sensor_age_s))
    return {Fault::kStaleSensors};
  if (!sensors.ImpossiblePart(joints.size()).empty()) return {Fault::kBadSensors};
  if (!(Norm(sensors.angular_velocity_base_rad_s) <= options_->max_spin_rad_s))
    return {Fault::kSpin};
  for (int j = 0; std::cmp_less(j, joints.size()); ++j) {
    const auto [lower_rad, upper_rad] = RangeOfMotionRad(*joints[j].spec);
    const double angle_rad = sensors.joint_positions_rad[j];
    if (!(angle_rad >= lower_rad - kRangeMarginRad && angle_rad <= upper_rad + kRangeMarginRad))
      return {Fault::kJointRange, j};
    if (!(std::abs(sensors.joint_velocities_rad_s[j]) <= TopSpeedRadPerS(*joints[j].spec)))
      return {Fault::kJointSpeed, j};
  }
  for (int j = 0; last_ && std::cmp_less(j, joints.size()); ++j) {
    const double elapsed_s = std::max({now_s - last_s_, readings.time_s - last_->time_s, 0.0});
    const double moved_rad =
        std::abs(sensors.joint_positions_rad[j] - last_->sensors.joint_positions_rad[j]);
    if (moved_rad > kJumpMarginRad + TopSpeedRadPerS(*joints[j].spec) * elapsed_s)
      return {Fault::kJointJump, j};
  }
  return {};
}

Alarm ReadingsMonitor::CheckHealth(const Readings& readings, std::span<const BoundJoint> joints) {
  const double battery = readings.battery_fraction.value_or(1);
  caution_ = {battery >= options_->low_battery_fraction ? Fault::kNone : Fault::kBatteryLow};
  for (int j = 0; std::cmp_less(j, joints.size()); ++j) {
    if (readings.fault_codes[j] != 0) return {Fault::kMotorFault, j};
    if (readings.torques_nm && !(std::abs((*readings.torques_nm)[j]) <=
                                 kOverloadFactor * joints[j].spec->torque_limit_nm()))
      return {Fault::kOverload, j};
    if (!readings.temperatures_c) continue;
    if (!((*readings.temperatures_c)[j] <= options_->max_temperature_c))
      return {Fault::kOverheated, j};
    if ((*readings.temperatures_c)[j] > options_->warm_c) caution_ = {Fault::kWarm, j};
  }
  return {battery >= options_->min_battery_fraction ? Fault::kNone : Fault::kBatteryEmpty};
}

Alarm ReadingsMonitor::CheckMotion(const SensorFrame& sensors, double now_s,
                                   std::span<const BoundJoint> joints, bool running) {
  double squares = 0, driven = 0, fastest_rad_s = 0;
  for (int j = 0; const BoundJoint& joint : joints) {
    const double speed_rad_s = std::abs(sensors.joint_velocities_rad_s[j++]);
    fastest_rad_s = std::max(fastest_rad_s, speed_rad_s);
    squares += joint.index >= 0 ? Square(speed_rad_s) : 0;
    driven += joint.index >= 0;
  }
  if (fastest_rad_s > kStillJointRadPerS ||
      Norm(sensors.angular_velocity_base_rad_s) > kStillSpinRadPerS || now_s < moved_s_)
    moved_s_ = now_s;
  mean_square_speed_ = running && last_
                           ? std::lerp(mean_square_speed_, squares / driven,
                                       std::clamp((now_s - last_s_) / kSustainedS, 0.0, 1.0))
                           : 0;
  if (TiltRad(sensors.world_from_base) > options_->max_tilt_rad) return {Fault::kTilt};
  return {mean_square_speed_ > Square(options_->max_sustained_speed_rad_s) ? Fault::kThrashing
                                                                           : Fault::kNone};
}

Alarm ReadingsMonitor::CheckResponse(const Readings& readings, double now_s,
                                     std::span<const BoundJoint> joints, const MotorCommands& asked,
                                     const SensorFrame& measured) {
  const SensorFrame& sensors = readings.sensors;
  const bool imu_changed = !last_ || !SameImu(measured, last_measured_);
  last_measured_ = measured;
  const bool imu_is_stuck = imu_.Note(imu_changed, now_s) > options_->max_frozen_s;
  Alarm alarm{imu_is_stuck && imu_.WasAlive() ? Fault::kFrozenImu : Fault::kNone};
  for (int j = 0; std::cmp_less(j, joints.size()); ++j) {
    JointWatch& watch = watches_[j];
    const MotorCommand& command = asked.joints[j];
    const double angle_rad = sensors.joint_positions_rad[j],
                 speed_rad_s = sensors.joint_velocities_rad_s[j];
    if (imu_changed) watch.angle_then_rad = angle_rad;
    // No limb moves without some effect on the base.
    if (imu_is_stuck && std::abs(angle_rad - watch.angle_then_rad) > kMovedRad)
      alarm = {Fault::kFrozenImu};

    const bool changed = !last_ || angle_rad != last_->sensors.joint_positions_rad[j];
    if (changed || command.kp == 0)
      watch.target_then_rad = command.kp == 0 ? angle_rad : command.target_rad;
    if (watch.encoder.Note(changed, now_s) > 2 * options_->max_frozen_s &&
        watch.encoder.WasAlive() && command.kp > 0 &&
        std::abs(command.target_rad - watch.target_then_rad) > kTargetMovedRad && !alarm)
      alarm = {Fault::kFrozenJoint, j};

    const double torque_nm =
        std::max(std::abs(AskedTorqueNm(command, angle_rad, speed_rad_s)),
                 readings.torques_nm ? std::abs((*readings.torques_nm)[j]) : 0);
    if (!last_ || torque_nm < 0.95 * joints[j].spec->torque_limit_nm() ||
        std::abs(angle_rad - watch.stalled_at_rad) > kMovedRad || now_s < watch.stalled_since_s) {
      watch.stalled_since_s = now_s;
      watch.stalled_at_rad = angle_rad;
    }
    if (now_s - watch.stalled_since_s > options_->max_stall_s && !alarm) alarm = {Fault::kStall, j};
  }
  return alarm;
}

}  // namespace stride
