#include "actor/evaluation/task_review.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "actor/env/rewards/reward.h"
#include "actor/env/simulation.h"
#include "actor/evaluation/walk_test.h"
#include "common/task/task.h"

namespace stride {

namespace {

Finding ReviewPose(const CompiledTask& compiled) {
  const MujocoScene simulator(compiled.test_robot);
  const RobotModel& robot = simulator.robot();
  const mjModel* model = simulator.model();
  mjData* data = simulator.data();
  simulator.Pose(robot.RestPose());
  mj_fwdVelocity(model, data);
  const double com_x_m = VectorAt(data->subtree_com, robot.base)[0];
  double heel_m = INFINITY, toe_m = -INFINITY, tilt_m = 0;
  for (const int geom : robot.soles[0]) {
    heel_m = std::min(heel_m, data->geom_xpos[3 * geom]);
    toe_m = std::max(toe_m, data->geom_xpos[3 * geom]);
    tilt_m = std::max(tilt_m, std::abs(data->geom_xpos[3 * geom + 2] - model->geom_size[3 * geom] -
                                       simulator.SoleM(0)[2]));
  }
  const std::string question = "can the rest pose be held?";
  if (com_x_m < heel_m || com_x_m > toe_m) {
    return {question, false,
            absl::StrFormat("the centre of mass, at x = %.3f m, is not over the soles, from %.3f "
                            "to %.3f; change rest_rad",
                            com_x_m, heel_m, toe_m)};
  }
  if (tilt_m > 0.02)
    return {question, false, "the soles are not level; change the ankles' rest_rad"};
  std::vector<double> support(model->nv);
  for (int foot = 0; foot < 2; ++foot) {
    Vector3 point_m = simulator.SoleM(foot);
    point_m[0] = com_x_m;
    const Vector3 force_n{0, 0, -model->opt.gravity[2] * mj_getTotalmass(model) / 2};
    mj_applyFT(model, data, force_n.data(), nullptr, point_m.data(), robot.feet[foot],
               support.data());
  }
  Finding finding{question, true, ""};
  double worst = -1;
  for (int j = 0; const JointSpec& joint : robot.joints) {
    constexpr double kMostSagRad = 0.4;
    const double torque_nm = std::abs(data->qfrc_bias[joint.dof_index] - support[joint.dof_index]);
    // Walking puts the whole weight on one leg.
    const double strain =
        std::max(2 * torque_nm / joint.torque_limit_nm, torque_nm / joint.kp / kMostSagRad);
    const std::string& name = compiled.bundle.robot().joints(j++).name();
    if (strain <= worst) continue;
    worst = strain;
    finding = {
        question, strain < 1,
        absl::StrFormat("%s works hardest: %.1f of its %.0f N m on two legs, sagging %.2f rad",
                        name, torque_nm, joint.torque_limit_nm, torque_nm / joint.kp)};
  }
  return finding;
}

Finding ReviewGains(const CompiledTask& compiled) {
  const std::string question = "are the gains stable at this time step?";
  for (const auto& robot : {compiled.robot, compiled.test_robot}) {
    Simulation simulation(robot);
    v1::SimulationState state;
    v1::Episode falling;
    falling.set_start_height_m(100);
    v1::Randomization ranges = TestRandomization({});
    *ranges.mutable_terrain() = compiled.bundle.task().randomization().terrain();
    Random random(1);
    simulation.Reset(ranges, falling, random, &state);
    const std::string rate = absl::StrCat(" at ", 1 / robot->nominal->opt.timestep, " Hz");
    JointValues fastest_rad_s{};
    const int steps = ControlSteps(compiled.bundle.task(), 3);
    for (int step = 0; step < steps; ++step) {
      if (!simulation.Step(robot->RestPose()))
        return {question, false, "the simulation diverges" + rate};
      for (size_t j = 0; j < robot->joints.size() && step > steps * 3 / 4; ++j) {
        fastest_rad_s[j] = std::max(fastest_rad_s[j],
                                    std::abs(simulation.truth().exact.joint_velocities_rad_s[j]));
      }
    }
    if (const auto worst = std::ranges::max_element(fastest_rad_s); *worst > 0.1) {
      return {question, false,
              absl::StrCat(compiled.bundle.robot().joints(worst - fastest_rad_s.begin()).name(),
                           " shakes", rate,
                           "; change its kd or kp, give it armature, or raise physics.rate_hz")};
    }
  }
  return {question, true, "every joint settles, in training and in tests"};
}

Finding ReviewMirror(const CompiledTask& compiled) {
  const std::string question = "is the mirror map true?";
  const MujocoScene simulator(compiled.test_robot);
  const RobotModel& robot = simulator.robot();
  // A body's orientation mirrors by flipping its turns about x and z.
  const auto turn = [&](const JointValues& pose_rad, const JointSpec& joint) {
    const int body = simulator.model()->dof_bodyid[joint.dof_index];
    simulator.Pose(robot.RestPose());
    const Quaternion q = QuaternionAt(simulator.data()->xquat, body);
    simulator.Pose(pose_rad);
    return QuaternionAt(simulator.data()->xquat, body) * Quaternion{q.w, -q.x, -q.y, -q.z};
  };
  for (int j = 0; const JointSpec& joint : robot.joints) {
    JointValues pose_rad = robot.RestPose(), mirrored_rad = pose_rad;
    pose_rad[j] += 0.5;
    mirrored_rad[joint.mirror] += joint.mirror_sign * 0.5;
    const Quaternion a = turn(pose_rad, joint);
    const std::array feet_m{simulator.SoleM(0), simulator.SoleM(1)};
    const Quaternion b = turn(mirrored_rad, robot.joints[joint.mirror]);
    double miss_m = 0;
    for (int foot = 0; foot < 2; ++foot) {
      const Vector3 other_m = simulator.SoleM(1 - foot);
      miss_m =
          std::max(miss_m, std::hypot(feet_m[foot][0] - other_m[0], feet_m[foot][1] + other_m[1],
                                      feet_m[foot][2] - other_m[2]));
    }
    const std::string& name = compiled.bundle.robot().joints(j++).name();
    if (std::hypot(a.x + b.x, a.y - b.y, a.z + b.z) > 0.05 || miss_m > 0.03 * robot.rest_height_m) {
      return {question, false,
              absl::StrCat(
                  "moving ", name,
                  " and its mirror does not give mirror images; check mirror and mirror_sign")};
    }
  }
  return {question, true, "each joint and its mirror move in mirror image"};
}

// A sketch of a good gait: the robot at rest, given the commanded velocity and swinging legs.
void SketchWalk(double period_s, StepSignals* step, BodyState* truth) {
  constexpr double kFlexRad = 0.2, kLiftM = 0.06;
  truth->velocity_base_m_s = truth->velocity_yaw_m_s = {step->command.vx_m_s, 0, 0};
  step->mean_velocity = step->command;
  const double swing_s = (1 - step->stance_fraction) * period_s;
  for (int f = 0; f < 2; ++f) {
    const double air_s = (step->LegPhase(f) - step->stance_fraction) * period_s,
                 contact_s = step->LegPhase(f) * period_s;
    step->feet[f] = air_s > 0 ? FootTimes{air_s, 0, 0}
                              : FootTimes{0, contact_s, contact_s < step->dt_s ? swing_s : 0};
    if (air_s <= 0) continue;
    const double arc = std::sin(std::numbers::pi * air_s / swing_s);
    const double arc_rate =
        std::numbers::pi / swing_s * std::cos(std::numbers::pi * air_s / swing_s);
    truth->feet[f].force_world_n = {};
    truth->feet[f].clearance_m += kLiftM * arc;
    truth->feet[f].height_m += kLiftM * arc;
    for (int j = 0; const JointSpec& joint : step->joints) {
      const double share =
          joint.side == (f == 0 ? v1::SIDE_LEFT : v1::SIDE_RIGHT) ? joint.FlexShare() : 0;
      truth->exact.joint_positions_rad[j] += share * kFlexRad * arc;
      truth->exact.joint_velocities_rad_s[j] += share * kFlexRad * arc_rate;
      step->previous_velocities_rad_s[j] = truth->exact.joint_velocities_rad_s[j];
      ++j;
    }
  }
}

Finding ReviewIncentive(const CompiledTask& compiled) {
  const v1::Task& task = compiled.bundle.task();
  Simulation simulation(compiled.test_robot);
  v1::SimulationState state;
  Random random(1);
  simulation.Reset(TestRandomization({}), {}, random, &state);
  for (int step = 0; step < ControlSteps(task, 0.1); ++step)
    simulation.Step(simulation.robot().RestPose());
  BodyState still = simulation.truth();
  still.velocity_base_m_s = still.velocity_yaw_m_s = still.exact.angular_velocity_base_rad_s = {};
  still.exact.joint_velocities_rad_s = {};
  Diagnostics already_checked;
  const Reward reward(task.reward(), &already_checked);
  std::vector<double> unused(reward.size());
  const Command command{
      std::lerp(std::max(0.0, task.commands().vx_m_s().min()), task.commands().vx_m_s().max(), 0.5),
      0, 0};
  const double period_s = compiled.path.PeriodS(command);
  const int steps = ControlSteps(task, period_s);
  std::array<double, 2> per_s{};
  for (int i = 0; i < 2 * steps; ++i) {
    const bool walks = i >= steps;
    BodyState truth = still;
    StepSignals step;
    step.truth = &truth;
    step.joints = simulation.robot().joints;
    step.dt_s = compiled.path.interface().control_dt_s();
    step.command = command;
    step.phase = (i % steps + 0.5) / steps;
    step.stance_fraction = task.gait().stance_fraction();
    step.feet = {FootTimes{.contact_s = 10}, FootTimes{.contact_s = 10}};
    step.targets_rad = simulation.robot().RestPose();
    step.rest_height_m = simulation.robot().rest_height_m;
    step.weight_n = simulation.WeightN();
    if (walks) SketchWalk(period_s, &step, &truth);
    per_s[walks] += reward.Evaluate(step, unused) / (steps * step.dt_s);
  }
  return {"does walking out-earn standing still?", per_s[1] > per_s[0] + 0.02 * std::abs(per_s[0]),
          absl::StrFormat("at %.2f m/s a sketched walk earns %.2f a second, and standing %.2f",
                          command.vx_m_s, per_s[1], per_s[0])};
}

}  // namespace

std::vector<Finding> ReviewTask(const CompiledTask& compiled) {
  std::vector findings{ReviewPose(compiled), ReviewGains(compiled), ReviewMirror(compiled)};
  // The sketch of a walk follows neither footsteps nor a reference.
  if (!compiled.path.interface().has_stance() && !compiled.path.interface().has_reference())
    findings.push_back(ReviewIncentive(compiled));
  return findings;
}

}  // namespace stride
