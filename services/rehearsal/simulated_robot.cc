#include "services/rehearsal/simulated_robot.h"

#include <numeric>

#include "actor/evaluation/walk_test.h"

namespace stride {

SimulatedRobot::SimulatedRobot(const std::shared_ptr<const RobotModel>& robot,
                               const v1::PolicyInterface& interface,
                               const v1::Conditions& conditions, FootstepPlan plan,
                               bool shuffle_joints, Random random)
    : simulation_(robot),
      plan_(std::move(plan)),
      tick_s_(interface.control_dt_s() / robot->substeps),
      delay_ticks_(std::lround(conditions.delay_ms() / 1000 / tick_s_)),
      written_(delay_ticks_ + 1) {
  if (!plan_.empty()) simulation_.LayStairs(plan_, 0);
  simulation_.Reset(TestRandomization(conditions), {}, random, &state_);
  sensed_ = simulation_.Sense();

  const int moving = interface.joints_size();
  order_.resize(moving + interface.frozen_joints_size());
  std::iota(order_.begin(), order_.end(), 0);
  if (shuffle_joints) random.Shuffle(std::span(order_));
  for (const int j : order_) {
    const v1::PolicyJoint& joint =
        j < moving ? interface.joints(j) : interface.frozen_joints(j - moving);
    names_.push_back(joint.name());
    rest_rad_.push_back(joint.rest_rad());
  }
}

bool SimulatedRobot::Read(Readings* readings) {
  *readings = {now_s(), sensed_};
  for (size_t h = 0; h < order_.size(); ++h) {
    const bool moves = std::cmp_less(order_[h], simulation_.robot().joints.size());
    readings->sensors.joint_positions_rad[h] =
        moves ? sensed_.joint_positions_rad[order_[h]] : rest_rad_[h];
    readings->sensors.joint_velocities_rad_s[h] =
        moves ? sensed_.joint_velocities_rad_s[order_[h]] : 0;
  }
  return true;
}

void SimulatedRobot::Write(const MotorCommands& commands) {
  DriveCommand& drive = written_[ticks_ % written_.size()];
  for (size_t h = 0; h < order_.size(); ++h) {
    drive.targets_rad[order_[h]] = commands.joints[h].target_rad;
    drive.kp[order_[h]] = commands.joints[h].kp;
    drive.kd[order_[h]] = commands.joints[h].kd;
  }
}

bool SimulatedRobot::Advance(bool held, int footstep) {
  if (std::exchange(laid_for_, footstep) != footstep) simulation_.LayStairs(plan_, footstep);
  const DriveCommand& oldest = written_[++ticks_ % written_.size()];
  if (held) return true;
  if (!simulation_.StepDrives(oldest)) return false;
  sensed_ = simulation_.Sense();
  return true;
}

}  // namespace stride
