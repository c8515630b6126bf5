#include "services/rehearsal/simulated_robot.h"

#include <cmath>

namespace stride {

namespace {

// How far its soles hang above the ground, and how far it is lifted, as shares of its height.
constexpr double kHangShare = 0.12, kLiftShare = 0.3;

}  // namespace

SimulatedRobot::SimulatedRobot(const CompiledTask& compiled,
                               const std::shared_ptr<const RobotModel>& robot,
                               const v1::TestSlice& test, int index, FootstepPlan plan,
                               bool shuffle_joints)
    : rules_(TestRules(compiled.bundle.task(), test.conditions())),
      simulation_(robot, v1::ENGINE_MUJOCO, rules_.randomization()),
      disturbances_(*robot, {}),
      shoves_(rules_, test.conditions(), test.length_s(), test.seed(), index),
      plan_(std::move(plan)),
      tick_s_(robot->timestep_s()),
      written_(std::lround(test.conditions().delay_ms() / 1000 / tick_s_) + 1) {
  random_.Seed(0, TestKey(test.seed(), index), 0);
  if (!plan_.empty()) simulation_.LayStairs(0, plan_, 0);
  v1::Episode hanging;
  hanging.set_start_height_m((1 + kHangShare) * robot->rest_height_m);
  simulation_.Reset(OnlyLane(0), rules_.randomization(), hanging, random_);
  state_ = simulation_.StateOf(0);
  hoist_.emplace(&simulation_);
  ListJoints(compiled.path.interface(), shuffle_joints);
  std::ranges::fill(written_, newest_);
}

void SimulatedRobot::ListJoints(const v1::PolicyInterface& policy, bool shuffle) {
  const RobotModel& robot = simulation_.robot();
  std::vector<JointSpec> all = robot.joints;
  all.insert(all.end(), robot.welded_joints.begin(), robot.welded_joints.end());
  for (size_t j = 0; j < all.size(); ++j) {
    const JointSpec& joint = all[j];
    const auto& known = joint.driven ? policy.joints() : policy.frozen_joints();
    const auto spec = std::ranges::find(known, joint.name, &v1::PolicyJoint::name);
    newest_.drives.targets_rad[j] = joint.rest_rad;
    if (spec == known.end()) {
      newest_.drives.kp[j] = joint.kp;
      newest_.drives.kd[j] = joint.kd;
      continue;
    }
    joints_.push_back({j, joint.rest_rad, spec->torque_limit_nm()});
    if (j < robot.joints.size() && joint.torque_limit_nm >= spec->torque_limit_nm())
      simulation_.actuators().SetTorqueLimit(
          j, joint.torque_limit_nm / robot.control.torque_limit_factor());
  }
  if (shuffle) random_.For(0, Stream::kShuffle).Shuffle(std::span(joints_));
  for (const DriverJoint& joint : joints_) names_.push_back(all[joint.index].name);
  imu_ = ImuMounting(policy, names_);
}

GaitMeter SimulatedRobot::NewMeter() const {
  return {tick_s_, simulation_.weight_n()[0], simulation_.robot().rest_height_m,
          simulation_.robot().driven_joints()};
}

bool SimulatedRobot::HasFallen() const {
  return simulation_.Fallen(OnlyLane(0), rules_.episode()) != 0;
}

void SimulatedRobot::Lower() {
  // The rope stretches, and the legs give.
  constexpr double kSlackM = 0.12;
  hoist_->Raise(-kHangShare * simulation_.robot().rest_height_m - kSlackM);
}

void SimulatedRobot::Suffer(Mishap mishap) {
  Read(&frozen_);
  mishap_ = mishap;
  if (mishap != Mishap::kLifted) return;
  hoist_->Catch(1);
  hoist_->Raise(kLiftShare * simulation_.robot().rest_height_m);
}

bool SimulatedRobot::Read(Readings* readings) {
  *readings = {now_s(), state_.exact, JointValues()};
  SensorFrame& sensors = readings->sensors;
  for (int h = 0; const auto& [j, rest_rad, limit_nm] : joints_) {
    const bool moves = j < simulation_.robot().joints.size();
    sensors.joint_positions_rad[h] = moves ? state_.exact.joint_positions_rad[j] : rest_rad;
    sensors.joint_velocities_rad_s[h] = state_.exact.joint_velocities_rad_s[j];
    (*readings->torques_nm)[h++] = state_.torques_nm[j];
  }
  const ImuMounting::Motion imu = imu_.At(sensors);
  imu.ToImu(&sensors);
  readings->specific_force_m_s2 = imu.base_from_imu.WorldToBody(specific_force_m_s2_);
  if (mishap_ == Mishap::kFrozenImu) {
    sensors.world_from_base = frozen_.sensors.world_from_base;
    sensors.angular_velocity_base_rad_s = frozen_.sensors.angular_velocity_base_rad_s;
  }
  if (mishap_ == Mishap::kStaleSensors) *readings = frozen_;
  if (mishap_ == Mishap::kMotorFault) readings->fault_codes[0] = 1;
  if (mishap_ == Mishap::kOverheated) readings->temperatures_c = JointValues{130};
  if (mishap_ == Mishap::kEmptyBattery) readings->battery_fraction = 0.03;
  return true;
}

void SimulatedRobot::Write(const MotorCommands& commands) {
  newest_.expires_s = commands.expires_s;
  for (int h = 0; const DriverJoint& joint : joints_) {
    const MotorCommand& command = commands.joints[h++];
    newest_.drives.targets_rad[joint.index] = command.target_rad;
    newest_.drives.kp[joint.index] = command.kp;
    newest_.drives.kd[joint.index] = command.kd;
  }
}

void SimulatedRobot::Disturb() {
  const int substeps = simulation_.robot().substeps;
  if (!pushed_since_ || (ticks_ - *pushed_since_) % substeps != 0) return;
  const auto step = static_cast<int>((ticks_ - *pushed_since_) / substeps);
  shoves_.Apply(step, 0, &simulation_);
  if (step == 0) disturbances_.Reset(rules_, OnlyLane(0), random_);
  disturbances_.Apply(rules_, OnlyLane(0), {step}, random_, &simulation_);
  random_.NextStep();
}

bool SimulatedRobot::Advance(int footstep) {
  if (std::exchange(laid_for_, footstep) != footstep) simulation_.LayStairs(0, plan_, footstep);
  Disturb();
  hoist_->Apply();
  // As every driver must.
  for (const DriverJoint& joint : joints_) {
    if (now_s() > newest_.expires_s) newest_.drives.kp[joint.index] = 0;
  }
  written_[ticks_ % written_.size()] = newest_;
  const DriveCommand& oldest = written_[++ticks_ % written_.size()].drives;
  limp_ = std::ranges::all_of(
      joints_, [&](const DriverJoint& joint) { return oldest.kp[joint.index] == 0; });
  const Lanes3& velocity_m_s = simulation_.physics().motion.velocity_world_m_s;
  const Vector3 before_m_s = InLane(velocity_m_s, 0);
  if (!simulation_.StepDrives(oldest)) return false;
  state_ = simulation_.StateOf(0);
  Vector3 force_m_s2 = Lerp({}, Minus(InLane(velocity_m_s, 0), before_m_s), 1 / tick_s_);
  force_m_s2[2] -= simulation_.robot().nominal->opt.gravity[2];
  specific_force_m_s2_ = state_.exact.world_from_base.WorldToBody(force_m_s2);
  for (const DriverJoint& joint : joints_)
    peak_torque_share_ = std::max(peak_torque_share_,
                                  std::abs(state_.torques_nm[joint.index]) / joint.torque_limit_nm);
  return true;
}

}  // namespace stride
