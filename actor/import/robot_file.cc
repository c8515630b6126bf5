#include "actor/import/robot_file.h"

#include "absl/strings/str_format.h"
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

void DescribeHeldJoints(double scale_nm, Anatomy* anatomy, v1::Robot* robot) {
  for (const MovingJoint& held : anatomy->held) {
    SourceJoint& source = (*anatomy)[held];
    v1::FrozenJoint* joint = robot->add_frozen_joints();
    joint->set_name(AsUtf8(source.name));
    joint->set_role(held.role);
    joint->set_side(held.side);
    joint->set_position_rad(source.angle_rad);
    joint->set_torque_limit_nm(source.torque_nm > 0 ? source.torque_nm
                                                    : TwoDigits(0.05 * scale_nm));
    joint->set_speed_limit_rad_s(source.speed_rad_s > 0 ? source.speed_rad_s
                                                        : kGuessedSpeedRadPerS);
    const double kp = 1.5 * joint->torque_limit_nm();
    if (source.armature <= 0) source.armature = TwoDigits(0.004 * kp / 30);
    // Gains computed at 200 Hz need inertia to act on: at least the rotor's and the link's own.
    const double inertia_kg_m2 =
        source.armature + source.axis.dot(anatomy->body.links[held.link].inertia * source.axis);
    joint->set_kd(TwoDigits(std::min(kp / 30, inertia_kg_m2 / 0.004)));
    joint->set_kp(TwoDigits(std::min(kp, 150 * joint->kd())));
    if (held.mirror >= 0 && anatomy->held[held.mirror].mirror == &held - anatomy->held.data()) {
      joint->set_mirror(AsUtf8((*anatomy)[anatomy->held[held.mirror]].name));
      joint->set_mirror_sign(held.mirror_sign);
    }
  }
}

// The heaviest of the base and the links that the waist turns.
int FindChest(const Anatomy& anatomy) {
  std::map<int, double> masses_kg;
  for (int i = 0; const Link& link : anatomy.body.links)
    masses_kg[anatomy.GroupOf(i++)] += link.mass_kg;
  int chest = 0;
  for (const MovingJoint& joint : anatomy.held) {
    const bool is_waist =
        joint.role >= v1::JOINT_ROLE_WAIST_YAW && joint.role <= v1::JOINT_ROLE_WAIST_ROLL;
    if (is_waist && masses_kg[joint.link] > masses_kg[chest]) chest = joint.link;
  }
  return chest;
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
  if (const int chest = FindChest(*anatomy); chest != 0) {
    robot.add_trunk_links(name(chest));
    robot.set_payload_link(name(chest));
  }
  for (const MovingJoint& joint : anatomy->joints) {
    if (!IsAnkle(joint.role)) robot.add_penalized_links(name(joint.link));
  }
  const double weight_times_leg_nm = anatomy->mass_kg * kGravityMPerS2 * anatomy->leg_m;
  DescribeMovingJoints(weight_times_leg_nm, anatomy, &robot);
  DescribeHeldJoints(weight_times_leg_nm, anatomy, &robot);
  return robot;
}

}  // namespace stride
