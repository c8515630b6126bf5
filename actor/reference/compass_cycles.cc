// Maps the compass gait onto a robot's legs by inverse kinematics.
#include "actor/reference/compass_gait.h"
#include "actor/reference/joint_cycles.h"
#include "common/base/status.h"
#include "common/policy/gait_clock.h"

namespace stride {

namespace {

constexpr int kSpeeds = 9;

// Damped least squares, with the base fixed and the foot turned as `level`. Returns the distance
// left.
double Reach(int foot, const Vector3& target_m, const Quaternion& level, Kinematics* kinematics,
             JointValues* pose_rad) {
  constexpr int kIterations = 20;
  constexpr double kDamping = 1e-4;
  const RobotModel& robot = kinematics->robot();
  const int dofs = static_cast<int>(kinematics->model()->nv);
  std::vector<double> jacobian(6 * dofs), change(dofs);
  for (int i = 0;; ++i) {
    kinematics->Pose(*pose_rad);
    const Vector3 sole_m = kinematics->SoleM(foot);
    std::array<double, 6> error{}, weights{};
    mju_sub3(error.data(), target_m.data(), sole_m.data());
    const Quaternion q = QuaternionAt(kinematics->data()->xquat, robot.feet[foot]),
                     turn = level * Quaternion{q.w, -q.x, -q.y, -q.z};
    mju_quat2Vel(error.data() + 3, std::array{turn.w, turn.x, turn.y, turn.z}.data(), 1);
    if (i == kIterations || mju_norm(error.data(), 6) < 1e-6) return Distance(target_m, sole_m);
    mj_jac(kinematics->model(), kinematics->data(), jacobian.data(), jacobian.data() + 3 * dofs,
           sole_m.data(), robot.feet[foot]);
    std::array<double, 36> product{};
    for (int row = 0; row < 6; ++row) mju_zero(&jacobian[row * dofs], 6);
    mju_mulMatMatT(product.data(), jacobian.data(), jacobian.data(), 6, dofs, 6);
    for (int row = 0; row < 6; ++row) product[7 * row] += kDamping;
    mju_cholFactor(product.data(), 6, 0);
    mju_cholSolve(weights.data(), product.data(), error.data(), 6);
    mju_mulMatTVec(change.data(), jacobian.data(), weights.data(), 6, dofs);
    for (int j = 0; const JointSpec& joint : robot.driven_joints()) {
      double& angle_rad = (*pose_rad)[j++];
      angle_rad = std::clamp(angle_rad + change[joint.dof_index], joint.min_rad, joint.max_rad);
    }
  }
}

// From the left hip's pitch axis down to the sole, with the kinematics in the rest pose.
double LegM(const Kinematics& kinematics) {
  for (const JointSpec& joint : kinematics.robot().driven_joints()) {
    if (joint.role != v1::JOINT_ROLE_HIP_PITCH) continue;
    return VectorAt(kinematics.data()->xanchor, kinematics.model()->dof_jntid[joint.dof_index])[2] -
           kinematics.SoleM(0)[2];
  }
  return kinematics.robot().rest_height_m;
}

}  // namespace

absl::StatusOr<JointCycles> CompassCycles(const v1::Task& task,
                                          const v1::PolicyInterface& interface,
                                          Kinematics* kinematics) {
  const RobotModel& robot = kinematics->robot();
  kinematics->Pose(robot.RestPose());
  const double leg_m = LegM(*kinematics), slope_rad = task.reference().compass_slope_rad(),
               stance = task.gait().stance_fraction();
  const std::array rest_m{kinematics->SoleM(0), kinematics->SoleM(1)};
  const std::array level{QuaternionAt(kinematics->data()->xquat, robot.feet[0]),
                         QuaternionAt(kinematics->data()->xquat, robot.feet[1])};
  ABSL_ASSIGN_OR_RETURN(const CompassStep step,
                        FindLimitCycle({.leg_m = leg_m, .slope_rad = slope_rad}));
  const v1::Range& speeds = task.commands().vx_m_s();
  JointCycles cycles;
  for (int s = 0; s < kSpeeds; ++s) {
    const double speed_m_s = std::lerp(speeds.min(), speeds.max(), s / (kSpeeds - 1.0));
    const double half_step_m = speed_m_s * GaitPeriodS(interface, {speed_m_s}) / 4;
    const double scale = std::asin(std::clamp(half_step_m / leg_m, -1.0, 1.0)) /
                         std::asin(step.length_m / 2 / leg_m);
    std::vector<JointValues>& cycle = cycles[speed_m_s] =
        std::vector(kReferencePhases, robot.RestPose());
    for (int i = 0; i < 2 * kReferencePhases; ++i) {
      const int foot = i % 2;
      const double phase = LegPhase(static_cast<double>(i - foot) / (2 * kReferencePhases), foot);
      // The slope is virtual: the robot's vertical is the slope's normal.
      const double angle_rad =
          scale * ((phase < 0.5 ? step.AnglesAt(2 * phase)[0] : step.AnglesAt(2 * phase - 1)[1]) -
                   slope_rad);
      const double lift_m =
          task.reference().lift_m() *
          std::sin(std::numbers::pi * std::max(0.0, (phase - stance) / (1 - stance)));
      const Vector3 target_m = Plus(rest_m[foot], {-leg_m * std::sin(angle_rad), 0,
                                                   leg_m * (1 - std::cos(angle_rad)) + lift_m});
      if (Reach(foot, target_m, level[foot], kinematics, &cycle[i / 2]) > 0.03 * leg_m) {
        return Invalid("the legs cannot reach the compass gait at ", speed_m_s,
                       " m/s; shorten the gait's period, or bend the rest pose's knees");
      }
    }
  }
  return cycles;
}

}  // namespace stride
