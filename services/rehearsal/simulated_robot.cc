#include "services/rehearsal/simulated_robot.h"

#include <numeric>

#include "actor/evaluation/walk_test.h"

namespace stride {

SimulatedRobot::SimulatedRobot(const std::shared_ptr<const RobotModel>& robot,
                               const v1::PolicyInterface& policy, const v1::Conditions& conditions,
                               FootstepPlan plan, bool shuffle_joints, uint64_t key)
    : simulation_(robot, v1::ENGINE_MUJOCO, TestRandomization(conditions)),
      plan_(std::move(plan)),
      tick_s_(robot->timestep_s()),
      delay_ticks_(std::lround(conditions.delay_ms() / 1000 / tick_s_)),
      written_(delay_ticks_ + 1) {
  LaneRandom random;
  random.Seed(0, key, 0);
  if (!plan_.empty()) simulation_.LayStairs(0, plan_, 0);
  simulation_.Reset(OnlyLane(0), TestRandomization(conditions), {}, random);
  state_ = simulation_.StateOf(0);

  const size_t moving = robot->joints.size();
  const auto joint_at = [&](size_t j) -> const JointSpec& {
    return j < moving ? robot->joints[j] : robot->welded_joints[j - moving];
  };
  for (size_t j = 0; j < moving + robot->welded_joints.size(); ++j) {
    const JointSpec& joint = joint_at(j);
    if (joint.driven ||
        std::ranges::count(policy.frozen_joints(), joint.name, &v1::PolicyJoint::name) > 0)
      order_.push_back(j);
    newest_.targets_rad[j] = joint.rest_rad;
    newest_.kp[j] = joint.kp;
    newest_.kd[j] = joint.kd;
  }
  if (shuffle_joints) random.For(0, Stream::kShuffle).Shuffle(std::span(order_));
  for (const int j : order_) {
    names_.push_back(joint_at(j).name);
    rest_rad_.push_back(joint_at(j).rest_rad);
  }
}

GaitMeter SimulatedRobot::NewMeter() const {
  return {tick_s_, simulation_.weight_n()[0], simulation_.robot().rest_height_m,
          simulation_.robot().driven_joints()};
}

bool SimulatedRobot::HasFallen() const {
  return simulation_.Fallen(OnlyLane(0), TestFallRules()) != 0;
}

bool SimulatedRobot::Read(Readings* readings) {
  *readings = {now_s(), state_.exact};
  for (size_t h = 0; h < order_.size(); ++h) {
    const bool moves = std::cmp_less(order_[h], simulation_.robot().joints.size());
    readings->sensors.joint_positions_rad[h] =
        moves ? state_.exact.joint_positions_rad[order_[h]] : rest_rad_[h];
    readings->sensors.joint_velocities_rad_s[h] =
        moves ? state_.exact.joint_velocities_rad_s[order_[h]] : 0;
  }
  return true;
}

void SimulatedRobot::Write(const MotorCommands& commands) {
  DriveCommand& drive = newest_;
  for (size_t h = 0; h < order_.size(); ++h) {
    drive.targets_rad[order_[h]] = commands.joints[h].target_rad;
    drive.kp[order_[h]] = commands.joints[h].kp;
    drive.kd[order_[h]] = commands.joints[h].kd;
  }
}

bool SimulatedRobot::Advance(bool held, int footstep) {
  if (std::exchange(laid_for_, footstep) != footstep) simulation_.LayStairs(0, plan_, footstep);
  written_[ticks_ % written_.size()] = newest_;
  const DriveCommand& oldest = written_[++ticks_ % written_.size()];
  if (held) return true;
  if (!simulation_.StepDrives(oldest)) return false;
  state_ = simulation_.StateOf(0);
  return true;
}

}  // namespace stride
