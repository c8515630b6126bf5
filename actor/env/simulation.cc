#include "actor/env/simulation.h"

#include <algorithm>
#include <cmath>

#include "actor/env/randomization.h"
#include "actor/physics/mujoco/read_body_state.h"
#include "common/base/numbers.h"

namespace stride {

namespace {

// A reading is qpos and qvel without the base's position.
int ReadingSize(const mjModel& model) { return model.nq - 3 + model.nv; }

// How many samples cover a delay.
size_t Depth(double delay_s, double period_s) {
  return static_cast<size_t>(delay_s / period_s) + 2;
}

// Makes room for a newest row at the front, and returns it.
std::span<float> ShiftIn(google::protobuf::RepeatedField<float>* rows, size_t width) {
  std::shift_right(rows->begin(), rows->end(), static_cast<int>(width));
  return {rows->mutable_data(), width};
}

// A motor drives less as it nears its top speed, but always brakes in full.
double LimitTorque(double torque_nm, double speed_rad_s, const JointSpec& joint,
                   double full_fraction) {
  double limit_nm = joint.torque_limit_nm;
  const double speed = std::abs(speed_rad_s) / joint.speed_limit_rad_s;
  if (torque_nm * speed_rad_s > 0 && speed > full_fraction) {
    limit_nm *= speed >= 1 ? 0 : (1 - speed) / (1 - full_fraction);
  }
  return std::clamp(torque_nm, -limit_nm, limit_nm);
}

}  // namespace

Simulation::Simulation(std::shared_ptr<const RobotModel> robot) : simulator_(std::move(robot)) {
  for (int j = 0; const JointSpec& joint : this->robot().joints) {
    command_.kp[j] = joint.kp;
    command_.kd[j++] = joint.kd;
  }
}

void Simulation::Reset(const v1::Randomization& ranges, const v1::Episode& episode, Random& random,
                       v1::SimulationState* state) {
  state_ = state;
  DrawRobot(ranges, random, &simulator_, state);
  DrawStart(ranges, episode, state->home_x_m(), random, &simulator_);

  const size_t joints = robot().joints.size();
  const size_t targets = Depth(state->actuation_delay_s(), 1 / robot().control.rate_hz());
  for (size_t i = 0; float& target : Sized(state->mutable_recent_targets_rad(), targets * joints)) {
    target = robot().joints[i++ % joints].rest_rad;
  }
  const mjModel& model = *simulator_.model();
  const size_t readings = Depth(state->sensor_delay_s(), model.opt.timestep);
  Sized(state->mutable_recent_readings(), readings * ReadingSize(model));
  for (size_t i = 0; i < readings; ++i) RecordReading();

  mj_kinematics(&model, simulator_.data());
  truth_.torques_nm = {};
  truth_.work_j = 0;
  FinishStep();
}

void Simulation::Resume(v1::SimulationState* state) {
  state_ = state;
  simulator_.Restore(*state);
}

bool Simulation::Fits(const v1::SimulationState& state) const {
  const mjModel& model = *simulator_.model();
  const int joints = static_cast<int>(robot().joints.size());
  const auto covers = [](const auto& rows, int width, double delay_s, double period_s) {
    return delay_s >= 0 && delay_s < 1 &&
           std::cmp_equal(rows.size(), width * Depth(delay_s, period_s));
  };
  return simulator_.Fits(state) && state.kp_factors_size() == joints &&
         state.kd_factors_size() == joints && state.strength_factors_size() == joints &&
         state.encoder_offsets_rad_size() == joints && state.gyro_bias_rad_s_size() == 3 &&
         state.imu_tilt_bias_rad_size() == 2 &&
         covers(state.recent_targets_rad(), joints, state.actuation_delay_s(),
                1 / robot().control.rate_hz()) &&
         covers(state.recent_readings(), ReadingSize(model), state.sensor_delay_s(),
                model.opt.timestep);
}

bool Simulation::Step(const JointValues& targets_rad, const Watcher& watcher) {
  const size_t joints = robot().joints.size();
  std::copy_n(targets_rad.begin(), joints,
              ShiftIn(state_->mutable_recent_targets_rad(), joints).begin());
  truth_.work_j = 0;
  for (int substep = 0; substep < robot().substeps; ++substep) {
    DelayTargets(substep);
    if (!Drive(command_)) return false;
    if (watcher || substep + 1 == robot().substeps) FinishStep();
    if (watcher) watcher(*this);
  }
  return true;
}

bool Simulation::StepDrives(const DriveCommand& command) {
  truth_.work_j = 0;
  if (!Drive(command)) return false;
  FinishStep();
  return true;
}

// A physics step in which the target changes gets its mean over that step.
void Simulation::DelayTargets(int substep) {
  const int joints = static_cast<int>(robot().joints.size());
  const double delay_periods = state_->actuation_delay_s() / (1 / robot().control.rate_hz());
  const int whole = static_cast<int>(delay_periods);
  const double older = std::clamp((delay_periods - whole) * robot().substeps - substep, 0.0, 1.0);
  const float* targets = state_->recent_targets_rad().data() + whole * joints;
  for (int j = 0; j < joints; ++j) {
    command_.targets_rad[j] = (1 - older) * targets[j] + older * targets[joints + j];
  }
}

bool Simulation::Drive(const DriveCommand& command) {
  mjData& data = *simulator_.data();
  const double full_fraction = robot().control.full_torque_speed_fraction();
  for (int j = 0; const JointSpec& joint : robot().joints) {
    const double measured_rad = data.qpos[joint.qpos_index] + state_->encoder_offsets_rad(j);
    const double speed_rad_s = data.qvel[joint.dof_index];
    const double asked_nm =
        command.kp[j] * state_->kp_factors(j) * (command.targets_rad[j] - measured_rad) -
        command.kd[j] * state_->kd_factors(j) * speed_rad_s;
    const double torque_nm =
        state_->strength_factors(j) * LimitTorque(asked_nm, speed_rad_s, joint, full_fraction);
    truth_.torques_nm[j++] = data.qfrc_applied[joint.dof_index] = torque_nm;
    truth_.work_j += std::abs(torque_nm * speed_rad_s) * simulator_.model()->opt.timestep;
  }
  if (!simulator_.Step()) return false;
  RecordReading();
  return true;
}

void Simulation::RecordReading() {
  const mjModel& model = *simulator_.model();
  const mjData& data = *simulator_.data();
  const auto reading = ShiftIn(state_->mutable_recent_readings(), ReadingSize(model));
  std::copy_n(data.qvel, model.nv, std::copy_n(data.qpos + 3, model.nq - 3, reading.begin()));
}

void Simulation::FinishStep() {
  simulator_.Save(state_->mutable_motion());
  ReadBodyState(simulator_, &truth_);
}

void Simulation::Push(double vx_world_m_s, double vy_world_m_s) {
  simulator_.data()->qvel[0] = vx_world_m_s;
  simulator_.data()->qvel[1] = vy_world_m_s;
}

void Simulation::Kick(const Vector3& velocity_world_m_s, const Vector3& spin_base_rad_s) {
  mju_addTo3(simulator_.data()->qvel, velocity_world_m_s.data());
  mju_addTo3(simulator_.data()->qvel + 3, spin_base_rad_s.data());
}

const SensorFrame& Simulation::Sense() {
  const mjModel& model = *simulator_.model();
  const int width = ReadingSize(model);
  const double delay_steps = state_->sensor_delay_s() / model.opt.timestep;
  const int whole = static_cast<int>(delay_steps);
  const double older = delay_steps - whole;
  const float* reading = state_->recent_readings().data() + whole * width;
  const auto at = [&](int i) { return (1 - older) * reading[i] + older * reading[width + i]; };
  const auto qpos = [&](int i) { return at(i - 3); };
  const auto qvel = [&](int i) { return at(model.nq - 3 + i); };

  const Quaternion orientation = Quaternion{qpos(3), qpos(4), qpos(5), qpos(6)}.Normalized();
  const auto& tilt_rad = state_->imu_tilt_bias_rad();
  sensors_.world_from_base = orientation * Quaternion{1, tilt_rad[0] / 2, tilt_rad[1] / 2, 0};
  sensors_.linear_velocity_base_m_s = orientation.WorldToBody({qvel(0), qvel(1), qvel(2)});
  // The position is as old as the other readings. The body's points are not delayed.
  const double delay_s = state_->sensor_delay_s();
  sensors_.position_world_m =
      Minus(truth_.position_world_m, {qvel(0) * delay_s, qvel(1) * delay_s, qvel(2) * delay_s});
  sensors_.body_points = truth_.exact.body_points;
  for (int axis = 0; axis < 3; ++axis) {
    sensors_.angular_velocity_base_rad_s[axis] = qvel(3 + axis) + state_->gyro_bias_rad_s(axis);
  }
  for (int j = 0; const JointSpec& joint : robot().joints) {
    sensors_.joint_positions_rad[j] = qpos(joint.qpos_index) + state_->encoder_offsets_rad(j);
    sensors_.joint_velocities_rad_s[j++] = qvel(joint.dof_index);
  }
  return sensors_;
}

}  // namespace stride
