#include "actor/import/robot_file.h"

#include "absl/strings/str_format.h"
#include "common/policy/sensor_frame.h"
#include "common/task/task_loader.h"

namespace stride {

namespace {

constexpr double kGravityMPerS2 = 9.81;
constexpr double kGuessedSpeedRadPerS = 20;

double TwoDigits(double value) { return std::stod(absl::StrFormat("%.2g", value)); }

bool IsAnkle(v1::JointRole role) {
  return role == v1::JOINT_ROLE_ANKLE_PITCH || role == v1::JOINT_ROLE_ANKLE_ROLL;
}

// Gains and missing limits are multiples of `scale_nm`, as on robots known to walk.
void DescribeMovingJoints(double scale_nm, Anatomy* anatomy, v1::Robot* robot) {
  std::map<std::string, int> guessed;
  for (const MovingJoint& moving : anatomy->joints) {
    SourceJoint& source = (*anatomy)[moving];
    const bool ankle = IsAnkle(moving.role), knee = moving.role == v1::JOINT_ROLE_KNEE;
    const auto given_or = [&](const char* what, double given, double guess) {
      if (given <= 0) ++guessed[what];
      return given > 0 ? given : TwoDigits(guess);
    };
    v1::Joint* joint = robot->add_joints();
    joint->set_name(AsUtf8(source.name));
    joint->set_role(moving.role);
    joint->set_side(moving.side);
    joint->set_rest_rad(moving.rest_rad);
    joint->set_torque_limit_nm(given_or("torque limits", source.torque_nm,
                                        scale_nm * (ankle  ? 0.25
                                                    : knee ? 0.7
                                                           : 0.5)));
    joint->set_speed_limit_rad_s(
        given_or("speed limits", source.speed_rad_s, kGuessedSpeedRadPerS));
    joint->set_kp(TwoDigits(std::min(scale_nm * (ankle  ? 0.16
                                                 : knee ? 0.58
                                                        : 0.45),
                                     4 * joint->torque_limit_nm())));
    double kd = joint->kp() * std::sqrt(anatomy->leg_m / kTunedLegM) / (ankle ? 18 : 30);
    // Damping computed at 500 Hz needs inertia to act on.
    source.armature = given_or("rotor inertias", source.armature, 0.004 * kd);
    if (ankle || moving.role == v1::JOINT_ROLE_OTHER) kd = std::min(kd, source.armature / 0.003);
    joint->set_kd(TwoDigits(kd));
    joint->set_mirror(AsUtf8((*anatomy)[anatomy->joints[moving.mirror]].name));
    joint->set_mirror_sign(moving.mirror_sign);
    if (!source.range_rad) ++guessed["unlimited ranges"];
  }
  for (const auto& [what, count] : guessed)
    anatomy->body.notes.push_back(
        absl::StrCat("the file lacks figures, so ", count, " joints have guessed ", what));
}

void DescribeFrozenJoints(double scale_nm, Anatomy* anatomy, v1::Robot* robot) {
  for (const Link& link : anatomy->body.links) {
    for (const SourceJoint& source : link.joints) {
      if (!source.hinge || source.coupled ||
          std::ranges::count(robot->joints(), source.name, &v1::Joint::name) > 0)
        continue;
      v1::FrozenJoint* joint = robot->add_frozen_joints();
      joint->set_name(AsUtf8(source.name));
      joint->set_position_rad(source.angle_rad);
      joint->set_torque_limit_nm(source.torque_nm > 0 ? source.torque_nm
                                                      : TwoDigits(0.05 * scale_nm));
      joint->set_kp(TwoDigits(1.5 * joint->torque_limit_nm()));
      joint->set_kd(TwoDigits(joint->kp() / 30));
    }
  }
  if (robot->joints_size() + robot->frozen_joints_size() > kMaxJoints) {
    std::ranges::stable_sort(*robot->mutable_frozen_joints(), std::greater(),
                             &v1::FrozenJoint::torque_limit_nm);
    while (robot->joints_size() + robot->frozen_joints_size() > kMaxJoints &&
           !robot->frozen_joints().empty()) {
      robot->mutable_frozen_joints()->RemoveLast();
    }
    anatomy->body.notes.push_back(
        absl::StrCat("a policy lists at most ", kMaxJoints,
                     " joints, so the weakest frozen ones are left for you to hold"));
  }
}

}  // namespace

v1::Robot DescribeRobot(Anatomy* anatomy) {
  const auto name = [&](int link) { return AsUtf8(anatomy->body.links[link].name); };
  v1::Robot robot;
  robot.set_name(anatomy->body.name.empty() ? "robot" : AsUtf8(anatomy->body.name));
  robot.set_model("robot.xml");
  robot.set_imu_link(name(0));
  robot.set_left_foot(name(anatomy->feet[0]));
  robot.set_right_foot(name(anatomy->feet[1]));
  robot.add_trunk_links(name(0));
  for (const MovingJoint& joint : anatomy->joints) {
    if (!IsAnkle(joint.role)) robot.add_penalized_links(name(joint.link));
  }
  const double weight_times_leg_nm = anatomy->mass_kg * kGravityMPerS2 * anatomy->leg_m;
  DescribeMovingJoints(weight_times_leg_nm, anatomy, &robot);
  DescribeFrozenJoints(weight_times_leg_nm, anatomy, &robot);
  return robot;
}

}  // namespace stride
