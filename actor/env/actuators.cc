#include "actor/env/actuators.h"

namespace stride {

Actuators::Actuators(const RobotModel& robot, double longest_delay_s)
    : robot_(robot),
      motors_(robot.joints.size()),
      recent_targets_(robot.driven, longest_delay_s * robot.control.rate_hz()),
      targets_rad_(robot.joints.size()),
      older_targets_rad_(robot.driven) {
  for (int j = 0; Motor& motor : motors_) {
    motor.torque_limit_nm = robot.joints[j].torque_limit_nm;
    motor.speed_limit_rad_s = robot.joints[j++].speed_limit_rad_s;
  }
}

void Actuators::Reset(int lane, const v1::Randomization& ranges, Random random) {
  delay_s_[lane] = Draw(ranges.actuation_delay_ms(), random) / 1000;
  work_j_[lane] = 0;
  const std::span<Lanes> newest_rad = recent_targets_.Sample(0);
  for (int j = 0; const JointSpec& joint : robot_.joints) {
    Motor& motor = motors_[j];
    motor.kp[lane] =
        joint.kp * Draw(joint.driven ? ranges.kp_factor() : ranges.held_kp_factor(), random);
    motor.kd[lane] =
        joint.kd * Draw(joint.driven ? ranges.kd_factor() : ranges.held_kd_factor(), random);
    motor.strength[lane] = Draw(ranges.motor_strength_factor(), random);
    motor.encoder_offset_rad[lane] = Draw(ranges.encoder_offset_rad(), random);
    (joint.driven ? newest_rad : targets_rad_)[j++][lane] = joint.rest_rad;
  }
  recent_targets_.Settle(lane);
}

void Actuators::Command(std::span<const Lanes> targets_rad) {
  const std::span<Lanes> newest_rad = recent_targets_.Advance();
  std::ranges::copy(targets_rad, newest_rad.begin());
  for (const int joint : taken_over_) newest_rad[joint] = targets_rad_[joint];
  const Lanes periods = delay_s_ * robot_.control.rate_hz();
  const Lanes whole = Lanes::Map([](float delay) { return std::trunc(delay); }, periods);
  recent_targets_.Read(whole, std::span(targets_rad_).first(robot_.driven));
  recent_targets_.Read(whole + 1, older_targets_rad_);
  // Rounding may put a delay just past the oldest sample.
  const auto oldest = static_cast<float>(recent_targets_.depth() - 1);
  older_substeps_ = (Clamped(periods, 0, oldest) - whole) * robot_.substeps;
  work_j_ = {};
}

void Actuators::Command(int lane, const DriveCommand& command) {
  SetLane(targets_rad_, lane, command.targets_rad);
  for (int j = 0; Motor& motor : motors_) {
    motor.kp[lane] = command.kp[j];
    motor.kd[lane] = command.kd[j++];
  }
  older_substeps_[lane] = work_j_[lane] = 0;
}

void Actuators::Drive(int substep, const Motion& motion, std::span<Lanes> torques_nm) {
  // A physics step in which the target changes gets its mean over that step.
  const Lanes power_w = DriveMotors(
      {motors_, targets_rad_, older_targets_rad_, Clamped(older_substeps_ + -substep, 0, 1),
       motion.joints_rad, motion.joints_rad_s,
       static_cast<float>(robot_.control.full_torque_speed_fraction())},
      torques_nm);
  work_j_ = work_j_ + power_w * robot_.timestep_s();
}

void Actuators::Transfer(LaneArchive& archive) {
  for (Motor& motor : motors_)
    archive.Rows(motor.kp, motor.kd, motor.strength, motor.encoder_offset_rad);
  archive.Rows(delay_s_, std::span(targets_rad_).subspan(robot_.driven));
  recent_targets_.Transfer(archive, 1);
}

}  // namespace stride
