#include "actor/evaluation/task_review.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "actor/env/rewards/reward.h"
#include "actor/evaluation/walk_test.h"
#include "actor/model/kinematics.h"
#include "common/task/task.h"

namespace stride {

namespace {

Finding ReviewPose(const CompiledTask& compiled) {
  Kinematics kinematics(*compiled.test_robot);
  const RobotModel& robot = kinematics.robot();
  const mjModel* model = kinematics.model();
  mjData* data = kinematics.data();
  mj_fwdVelocity(model, data);
  const double com_x_m = VectorAt(data->subtree_com, robot.base)[0];
  double heel_m = INFINITY, toe_m = -INFINITY, tilt_m = 0;
  for (const auto& [foot, geom, radius_m] : robot.sole_spheres) {
    if (foot != 0) continue;
    heel_m = std::min(heel_m, data->geom_xpos[3 * geom]);
    toe_m = std::max(toe_m, data->geom_xpos[3 * geom]);
    tilt_m = std::max(tilt_m,
                      std::abs(data->geom_xpos[3 * geom + 2] - radius_m - kinematics.SoleM(0)[2]));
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
    Vector3 point_m = kinematics.SoleM(foot);
    point_m[0] = com_x_m;
    const Vector3 force_n{0, 0, -model->opt.gravity[2] * mj_getTotalmass(model) / 2};
    mj_applyFT(model, data, force_n.data(), nullptr, point_m.data(), robot.feet[foot],
               support.data());
  }
  Finding finding{question, true, ""};
  double worst = -1;
  for (const JointSpec& joint : robot.joints) {
    constexpr double kMostSagRad = 0.4;
    const double torque_nm = std::abs(data->qfrc_bias[joint.dof_index] - support[joint.dof_index]);
    // Walking puts the whole weight on one leg.
    const double strain = std::max((joint.driven ? 2 : 1) * torque_nm / joint.torque_limit_nm,
                                   torque_nm / joint.kp / kMostSagRad);
    const std::string& name = joint.name;
    if (strain <= worst) continue;
    worst = strain;
    finding = {
        question, strain < 1,
        absl::StrFormat("%s works hardest: %.1f of its %.0f N m on two legs, sagging %.2f rad",
                        name, torque_nm, joint.torque_limit_nm, torque_nm / joint.kp)};
  }
  return finding;
}

Finding ReviewGains(const std::shared_ptr<const CompiledTask>& compiled) {
  const std::string question = "are the gains stable at this time step?";
  v1::Task falling = TestRules(compiled->bundle.task(), {});
  falling.mutable_episode()->set_start_height_m(100);
  const std::vector<float> rest(compiled->path.joints());
  for (const auto& robot : {compiled->robot, compiled->test_robot}) {
    Environment environment(compiled, robot, v1::ENGINE_MUJOCO, falling);
    environment.Reset(OnlyLane(0));
    const std::string rate = absl::StrCat(" at ", 1 / robot->timestep_s(), " Hz");
    JointValues fastest_rad_s{};
    const int steps = ControlSteps(falling, 3);
    for (int step = 0; step < steps; ++step) {
      if (environment.Step(OnlyLane(0), rest).diverged != 0)
        return {question, false, "the simulation diverges" + rate};
      const SensorFrame sensors = environment.simulation().StateOf(0).exact;
      for (size_t j = 0; j < robot->joints.size() && step > steps * 3 / 4; ++j)
        fastest_rad_s[j] = std::max(fastest_rad_s[j], std::abs(sensors.joint_velocities_rad_s[j]));
    }
    if (const auto worst = std::ranges::max_element(fastest_rad_s); *worst > 0.1) {
      return {question, false,
              absl::StrCat(robot->joints[worst - fastest_rad_s.begin()].name, " shakes", rate,
                           "; change its kd or kp, give it armature, or raise physics.rate_hz")};
    }
  }
  return {question, true, "every joint settles, in training and in tests"};
}

Finding ReviewMirror(const CompiledTask& compiled) {
  const std::string question = "is the mirror map true?";
  Kinematics kinematics(*compiled.test_robot);
  const RobotModel& robot = kinematics.robot();
  // A body's orientation mirrors by flipping its turns about x and z.
  const auto turn = [&](const JointValues& pose_rad, const JointSpec& joint) {
    const int body = kinematics.model()->dof_bodyid[joint.dof_index];
    kinematics.Pose(robot.RestPose());
    const Quaternion q = QuaternionAt(kinematics.data()->xquat, body);
    kinematics.Pose(pose_rad);
    return QuaternionAt(kinematics.data()->xquat, body) * Quaternion{q.w, -q.x, -q.y, -q.z};
  };
  for (int j = 0; const JointSpec& joint : robot.driven_joints()) {
    JointValues pose_rad = robot.RestPose(), mirrored_rad = pose_rad;
    pose_rad[j] += 0.5;
    mirrored_rad[joint.mirror] += joint.mirror_sign * 0.5;
    const Quaternion a = turn(pose_rad, joint);
    const std::array feet_m{kinematics.SoleM(0), kinematics.SoleM(1)};
    const Quaternion b = turn(mirrored_rad, robot.joints[joint.mirror]);
    double miss_m = 0;
    for (int foot = 0; foot < 2; ++foot) {
      const Vector3 other_m = kinematics.SoleM(1 - foot);
      miss_m =
          std::max(miss_m, std::hypot(feet_m[foot][0] - other_m[0], feet_m[foot][1] + other_m[1],
                                      feet_m[foot][2] - other_m[2]));
    }
    const std::string& name = robot.joints[j++].name;
    if (std::hypot(a.x + b.x, a.y - b.y, a.z + b.z) > 0.05 || miss_m > 0.03 * robot.rest_height_m) {
      return {question, false,
              absl::StrCat(
                  "moving ", name,
                  " and its mirror does not give mirror images; check mirror and mirror_sign")};
    }
  }
  return {question, true, "each joint and its mirror move in mirror image"};
}

// Sketches of a robot that stands, and then of a good gait: the same robot, given the commanded
// velocity and swinging legs. Each line replaces a signal, and may use those before it.
using Sketch = std::pair<const char*, std::string_view>;
constexpr Sketch kStanding[] = {
    {"base_lin_vel", "vec(0, 0, 0)"}, {"base_lin_vel_world", "base_lin_vel"},
    {"base_ang_vel", "base_lin_vel"}, {"mean_velocity", "base_lin_vel"},
    {"joint_vel", "0 * joint_vel"},   {"previous_joint_vel", "joint_vel"},
    {"air_time", "list(0, 0)"},       {"landed_after", "air_time"},
    {"contact_time", "list(10, 10)"}};
constexpr Sketch kWalking[] = {
    {"base_lin_vel", "command"},
    {"base_lin_vel_world", "command"},
    {"mean_velocity", "command"},
    {"swing_time", "(1 - stance_fraction) * period"},
    {"air_time", "max(swing_share, 0) * swing_time"},
    {"contact_time", "(air_time == 0) * leg_phase * period"},
    {"landed_after", "(air_time == 0 and contact_time < dt) * swing_time"},
    {"foot_force", "(air_time == 0) * foot_force"},
    {"arc", "sin(pi * air_time / swing_time)"},
    {"arc_rate", "(air_time > 0) * pi / swing_time * cos(pi * air_time / swing_time)"},
    {"feet_height", "feet_height + 0.06 * arc"},
    {"foot_frame_height", "foot_frame_height + 0.06 * arc"},
    {"joint_angle",
     "joint_angle + 0.2 * flex_share * (left_joints * arc[left] + right_joints * arc[right])"},
    {"joint_vel",
     "0.2 * flex_share * (left_joints * arc_rate[left] + right_joints * arc_rate[right])"},
    {"previous_joint_vel", "joint_vel"}};

Finding ReviewIncentive(const std::shared_ptr<const CompiledTask>& compiled) {
  const v1::Task& task = compiled->bundle.task();
  const Command command{
      std::lerp(std::max(0.0, task.commands().vx_m_s().min()), task.commands().vx_m_s().max(), 0.5),
      0, 0};
  Environment environment(compiled, compiled->test_robot, v1::ENGINE_MUJOCO, TestRules(task, {}));
  environment.Prescribe(0, command);
  environment.Reset(OnlyLane(0));
  for (int step = 0; step < ControlSteps(task, 0.1); ++step)
    environment.Step(OnlyLane(0), std::vector<float>(compiled->path.joints()));
  const double period_s = compiled->path.PeriodS(command);
  const int steps = ControlSteps(task, period_s);
  std::array<double, 2> per_s{};
  for (const bool walks : {false, true}) {
    Lanes phase;
    ExpressionCompiler signals = environment.Signals();
    signals.Bind("phase", phase);
    signals.Bind("period", period_s);
    for (const auto& [name, text] : kStanding) signals.Bind(name, signals.Builtin(text));
    for (const auto& [name, text] :
         std::span<const Sketch>(kWalking).first(walks ? std::size(kWalking) : 0))
      signals.Bind(name, signals.Builtin(text));
    Reward reward(task.reward(), &signals);
    for (int step = 0; step < steps; ++step) {
      phase = Lanes::All((step + 0.5) / steps);
      reward.Evaluate();
      per_s[walks] += reward.total()[0] * task.control().rate_hz() / steps;
    }
  }
  return {"does walking out-earn standing still?", per_s[1] > per_s[0] + 0.02 * std::abs(per_s[0]),
          absl::StrFormat("at %.2f m/s a sketched walk earns %.2f a second, and standing %.2f",
                          command.vx_m_s, per_s[1], per_s[0])};
}

}  // namespace

std::vector<Finding> ReviewTask(const std::shared_ptr<const CompiledTask>& compiled) {
  std::vector findings{ReviewPose(*compiled), ReviewGains(compiled), ReviewMirror(*compiled)};
  // The sketch of a walk follows neither footsteps nor a reference.
  if (!compiled->path.interface().has_stance() && !compiled->path.interface().has_reference())
    findings.push_back(ReviewIncentive(compiled));
  return findings;
}

}  // namespace stride
