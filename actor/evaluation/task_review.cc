#include "actor/evaluation/task_review.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "actor/env/expression_mirror.h"
#include "actor/env/rewards/reward.h"
#include "actor/evaluation/gait_sketch.h"
#include "actor/evaluation/walk_test.h"
#include "actor/model/kinematics.h"
#include "common/task/idle_settings.h"
#include "common/task/task.h"

namespace stride {

namespace {

Finding ReviewPose(const CompiledTask& compiled) {
  Kinematics kinematics(*compiled.test_robot);
  const RobotModel& robot = kinematics.robot();
  const mjData* data = kinematics.data();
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
  // A point foot is never quite under it, and its robot keeps stepping.
  const double slack_m = heel_m == toe_m ? 0.05 * robot.rest_height_m : 0;
  if (com_x_m < heel_m - slack_m || com_x_m > toe_m + slack_m) {
    return {question, false,
            absl::StrFormat("the centre of mass, at x = %.3f m, is not over the soles, from %.3f "
                            "to %.3f; change rest_rad",
                            com_x_m, heel_m, toe_m)};
  }
  if (tilt_m > 0.02)
    return {question, false, "the soles are not level; change the ankles' rest_rad"};
  const JointValues standing_nm = kinematics.StandingTorquesNm();
  Finding finding{question, true, ""};
  double worst = -1;
  for (const JointSpec& joint : robot.joints) {
    constexpr double kMostSagRad = 0.4;
    const double torque_nm = std::abs(standing_nm[&joint - robot.joints.data()]);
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
    return QuaternionAt(kinematics.data()->xquat, body) * q.Inverse();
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

Finding ReviewSymmetry(const std::shared_ptr<const CompiledTask>& compiled) {
  const v1::Task& task = compiled->bundle.task();
  const Environment environment(compiled);
  std::vector<std::string> lopsided;
  for (const std::string& name : SortedKeys(task.reward().terms())) {
    const v1::RewardTerm& term = task.reward().terms().at(name);
    if (!term.has_expr()) continue;
    const auto mirror = MirrorOf(term.expr(), {term.params().begin(), term.params().end()},
                                 environment.Signals(), *compiled->robot);
    if (!mirror || mirror->signs(0) < 0) lopsided.push_back(name);
  }
  return {"do the rewards treat left and right alike?", lopsided.empty(),
          lopsided.empty() ? "each gives the same for a step's mirror image"
                           : absl::StrCat("not ", absl::StrJoin(lopsided, ", "),
                                          ", and ppo.mirror makes the policy symmetric")};
}

Finding ReviewEffects(const v1::Task& task) {
  const std::vector<std::string> idle = IdleSettings(task);
  return {"does every setting take effect?", idle.empty(),
          idle.empty() ? "curricula, disturbances and commands all do" : absl::StrJoin(idle, "; ")};
}

}  // namespace

std::vector<Finding> ReviewTask(const std::shared_ptr<const CompiledTask>& compiled,
                                const std::optional<v1::Levels>& levels) {
  const v1::Task& task = compiled->bundle.task();
  std::vector findings{ReviewPose(*compiled), ReviewGains(compiled), ReviewMirror(*compiled),
                       ReviewEffects(task)};
  if (task.ppo().mirror() != v1::MIRROR_NONE && !ExpressionsOf(task).empty())
    findings.push_back(ReviewSymmetry(compiled));
  // The sketch of a walk follows neither footsteps nor a reference.
  if (!compiled->path.interface().has_stance() && !compiled->path.interface().has_reference())
    findings.push_back(ReviewIncentive(compiled, levels));
  return findings;
}

}  // namespace stride
