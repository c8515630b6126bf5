#include "actor/identification/log_player.h"

#include <algorithm>
#include <cmath>

#include "actor/physics/batched/batched_engine.h"

namespace stride {

namespace {

// The base is made so heavy that only the loads that are put on it move it.
constexpr double kBaseMassFactor = 1e5;

using Sample = JointLog::Sample;

// The last sample at or before this time by that clock, and never the very last one.
int Before(const JointLog& log, double Sample::* clock, double time_s) {
  const auto after = std::ranges::upper_bound(log.samples, time_s, {}, clock);
  return std::clamp<int>(after - log.samples.begin() - 1, 0, log.samples.size() - 2);
}

Vector3 MeasuredAt(const JointLog& log, Vector3 Sample::* value, double time_s) {
  const int index = Before(log, &Sample::measured_s, time_s);
  const Sample &a = log.samples[index], &b = log.samples[index + 1];
  const double span_s = std::max(b.measured_s - a.measured_s, 1e-9);
  return Lerp(a.*value, b.*value, std::clamp((time_s - a.measured_s) / span_s, 0.0, 1.0));
}

}  // namespace

MotorModel MotorModel::Of(const RobotModel& robot) {
  MotorModel motors;
  const mjModel& model = *robot.nominal;
  for (const JointSpec& joint : robot.joints) {
    const int dof = joint.dof_index;
    motors.joints.push_back(
        {model.dof_armature[dof], model.dof_damping[dof], model.dof_frictionloss[dof], 1, 0});
  }
  return motors;
}

LogPlayer::LogPlayer(std::shared_ptr<const RobotModel> robot, const JointLog& log)
    : log_(log), engine_(MakeBatchedEngine(std::move(robot))) {
  const size_t joints = engine_->robot().joints.size();
  gains_ = offsets_rad_ = added_dampings_ = std::vector<Lanes>(joints);
  std::vector<double> integrals(joints);
  double next_s = log.samples[0].time_s + kSettleS;
  for (size_t i = 0; i < log.samples.size(); ++i) {
    const Sample& sample = log.samples[i];
    for (size_t j = 0; i > 0 && j < joints; ++j)
      integrals[j] +=
          log.samples[i - 1].targets_rad[j] * (sample.time_s - log.samples[i - 1].time_s);
    target_integrals_.push_back(integrals);
    if (sample.measured_s < next_s) continue;
    compared_.push_back(static_cast<int>(i));
    next_s = sample.measured_s + 0.95 * kSampleEveryS;
  }
}

void LogPlayer::Reset(std::span<const MotorModel> models) {
  const RobotModel& robot = engine_->robot();
  const mjModel& model = *robot.nominal;
  auto& [parameters, motion, loads, measured] = engine_->batch();
  const Sample& first = log_.samples[0];
  for (int lane = 0; lane < kLanes; ++lane) {
    parameters.mass_factors[robot.base][lane] = kBaseMassFactor;
    SetLane(parameters.com_offsets_m[robot.base], lane,
            Minus({}, VectorAt(model.body_ipos, robot.base)));
    SetLane(motion.world_from_base, lane, Quaternion());
    SetLane(motion.position_world_m, lane, Vector3{0, 0, 10 * robot.rest_height_m});
    SetLane(motion.velocity_world_m_s, lane, Vector3{});
    SetLane(motion.spin_base_rad_s, lane, first.spin_rad_s);
    loads.forced_body[lane] = robot.base;
    for (int j = 0; const MotorModel::Joint& joint : models[lane % models.size()].joints) {
      const double gain = joint[MotorModel::kGain], damping = joint[MotorModel::kDamping],
                   own_damping = model.dof_damping[robot.joints[j].dof_index];
      // A real drive damps without delay. Damping from the speed of half a step ago takes this much
      // from the inertia, and the engine's own, from that of half a step ahead, adds to it.
      parameters.rotor_inertias_kg_m2[j][lane] =
          joint[MotorModel::kRotorInertia] +
          (gain * first.kd[j] + damping - 2 * own_damping) * robot.timestep_s() / 2;
      parameters.joint_frictions_nm[j][lane] = joint[MotorModel::kFriction];
      gains_[j][lane] = gain;
      offsets_rad_[j][lane] = joint[MotorModel::kOffset];
      added_dampings_[j][lane] = damping - own_damping;
      motion.joints_rad[j][lane] = first.angles_rad[j] + joint[MotorModel::kOffset];
      motion.joints_rad_s[j++][lane] = 0;
    }
  }
  engine_->Reset(FirstLanes(kLanes));
}

// Joints feel only the base's spin and specific force, so its place and attitude may drift.
void LogPlayer::MoveBase(double time_s) {
  const RobotModel& robot = engine_->robot();
  const mjModel& model = *robot.nominal;
  auto& [parameters, motion, loads, measured] = engine_->batch();
  const double step_s = robot.timestep_s();
  const Vector3 force_n = Lerp({}, MeasuredAt(log_, &Sample::specific_force_m_s2, time_s),
                               kBaseMassFactor * model.body_mass[robot.base]);
  const Vector3 next_rad_s = MeasuredAt(log_, &Sample::spin_rad_s, time_s + step_s / 2);
  const Quaternion base_from_principal = QuaternionAt(model.body_iquat, robot.base);
  const Vector3 inertia = VectorAt(model.body_inertia, robot.base);
  for (int lane = 0; lane < kLanes; ++lane) {
    const Quaternion world_from_base = InLane(motion.world_from_base, lane);
    const Vector3 spin = base_from_principal.WorldToBody(InLane(motion.spin_base_rad_s, lane)),
                  next = base_from_principal.WorldToBody(next_rad_s);
    Vector3 torque_nm;
    for (int i = 0; i < 3; ++i) {
      const int j = (i + 1) % 3, k = (i + 2) % 3;
      torque_nm[i] = kBaseMassFactor * (inertia[i] * (next[i] - spin[i]) / step_s +
                                        (inertia[k] - inertia[j]) * spin[j] * spin[k]);
    }
    SetLane(loads.force_world_n, lane, world_from_base.BodyToWorld(force_n));
    SetLane(loads.torque_world_nm, lane,
            (world_from_base * base_from_principal).BodyToWorld(torque_nm));
    SetLane(motion.velocity_world_m_s, lane, Vector3{});
  }
}

void LogPlayer::DriveJoints(double time_s, std::span<const MotorModel> models) {
  const RobotModel& robot = engine_->robot();
  auto& [parameters, motion, loads, measured] = engine_->batch();
  const double step_s = robot.timestep_s();
  const Sample* gains = nullptr;
  std::vector<float> targets_rad(robot.joints.size());
  for (size_t lane = 0; lane < models.size(); ++lane) {
    // A step's torque stands for the time from half a step before it to half a step after.
    if (lane == 0 || models[lane].delay_s != models[lane - 1].delay_s) {
      const double from_s = time_s - models[lane].delay_s - step_s / 2, to_s = from_s + step_s;
      const int from = Before(log_, &Sample::time_s, from_s),
                to = Before(log_, &Sample::time_s, to_s);
      const auto integral = [&](int index, size_t j, double until_s) {
        const Sample& sample = log_.samples[index];
        return target_integrals_[index][j] + sample.targets_rad[j] * (until_s - sample.time_s);
      };
      for (size_t j = 0; j < targets_rad.size(); ++j)
        targets_rad[j] = (integral(to, j, to_s) - integral(from, j, from_s)) / step_s;
      gains = &log_.samples[from];
    }
    for (size_t j = 0; j < targets_rad.size(); ++j) {
      const double speed_rad_s = motion.joints_rad_s[j][lane],
                   limit_nm = robot.joints[j].torque_limit_nm;
      const double error_rad = targets_rad[j] + offsets_rad_[j][lane] - motion.joints_rad[j][lane];
      loads.torques_nm[j][lane] =
          gains_[j][lane] * std::clamp(gains->kp[j] * error_rad - gains->kd[j] * speed_rad_s,
                                       -limit_nm, limit_nm) -
          added_dampings_[j][lane] * speed_rad_s;
    }
  }
}

std::vector<std::vector<float>> LogPlayer::Play(std::span<const MotorModel> models) {
  Reset(models);
  const double step_s = engine_->robot().timestep_s();
  const std::vector<Lanes>& angles_rad = engine_->batch().motion.joints_rad;
  const size_t joints = angles_rad.size();
  std::vector results(models.size(), std::vector<float>(compared_.size() * joints, NAN));
  LaneMask lanes = FirstLanes(static_cast<int>(models.size()));
  std::vector<Lanes> before_rad = angles_rad;
  double time_s = log_.samples[0].time_s;
  for (size_t row = 0; row < compared_.size(); ++row) {
    const double wanted_s = log_.samples[compared_[row]].measured_s;
    while (time_s < wanted_s) {
      MoveBase(time_s);
      DriveJoints(time_s, models);
      before_rad = angles_rad;
      lanes &= ~engine_->Step(lanes, /*measure=*/false);
      time_s += step_s;
    }
    const auto back = static_cast<float>((time_s - wanted_s) / step_s);
    for (const int lane : EachLane(lanes)) {
      for (size_t j = 0; j < joints; ++j)
        results[lane][row * joints + j] =
            std::lerp(angles_rad[j][lane], before_rad[j][lane], back) - offsets_rad_[j][lane];
    }
  }
  return results;
}

}  // namespace stride
