#include "actor/import/import.h"

#include "absl/strings/str_format.h"
#include "actor/import/mjcf_writer.h"
#include "common/config/task_loader.h"
#include "common/config/yaml_writer.h"
#include "common/sensor_frame.h"

namespace stride {

namespace {

constexpr double kGravityMPerS2 = 9.81;
// The X2's, on which the starter task was tuned.
constexpr double kTunedLegM = 0.675, kTunedMassKg = 42;
constexpr double kGuessedSpeedRadPerS = 20;

double TwoDigits(double value) { return std::stod(absl::StrFormat("%.2g", value)); }

bool IsAnkle(v1::JointRole role) {
  return role == v1::JOINT_ROLE_ANKLE_PITCH || role == v1::JOINT_ROLE_ANKLE_ROLL;
}

// Gains and missing limits are multiples of weight times leg length, as on robots known to walk.
void DescribeJoints(Anatomy* anatomy, v1::Robot* robot) {
  const double scale_nm = anatomy->mass_kg * kGravityMPerS2 * anatomy->leg_m;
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
  DescribeJoints(anatomy, &robot);
  return robot;
}

std::string StarterTask(const Anatomy& anatomy) {
  const double size = anatomy.leg_m / kTunedLegM;
  return absl::StrFormat(
      R"(# The quick recipe, scaled to this robot. `stride check` tests any change in a second.
extend: x2-walk
robot: robot.yaml

gait: {period_base_s: %.2f}
reward:
  terms:
    base_height: {target: 0} # The rest pose's.
    feet_arc: {target: %.3f, std: %.3f}
    feet_crossing: {target: %.3f}
randomization:
  trunk_added_mass_kg: [%.2g, %.2g]
)",
      0.52 * std::sqrt(size), std::max(0.045, 0.06 * size), std::max(0.03, 0.04 * size),
      1.3 * anatomy.soles_m[0].center().y(), -2 * anatomy.mass_kg / kTunedMassKg,
      2 * anatomy.mass_kg / kTunedMassKg);
}

}  // namespace

absl::StatusOr<ImportedRobot> ImportRobot(const Path& model, std::span<const std::string> keep) {
  ABSL_ASSIGN_OR_RETURN(Description description, ReadDescription(model));
  absl::StatusOr<Anatomy> anatomy = Analyze(std::move(description), keep);
  ABSL_RETURN_IF_ERROR(At(model.string(), anatomy.status()));
  const v1::Robot robot = DescribeRobot(&*anatomy);
  const Vector3d sole_m = anatomy->soles_m[0].sizes();
  std::vector<std::string> notes = {
      absl::StrFormat(
          "%s weighs %.2f kg, and its legs are %.2f m long; %d joints move and %d are frozen",
          robot.name(), anatomy->mass_kg, anatomy->leg_m, robot.joints_size(),
          robot.frozen_joints_size()),
      absl::StrFormat("the base, where the IMU must be, is %s; the feet are %s and %s, with soles "
                      "of %.3f by %.3f m",
                      robot.imu_link(), robot.left_foot(), robot.right_foot(), sole_m.x(),
                      sole_m.y())};
  for (const v1::Joint& joint : robot.joints()) {
    if (joint.side() == v1::SIDE_RIGHT) continue;
    notes.push_back(absl::StrFormat(
        "%s is the %s: rest %g rad, kp %g, kd %g, mirrored by %s%s", joint.name(),
        YamlName(v1::JointRole_descriptor()->FindValueByNumber(joint.role())), joint.rest_rad(),
        joint.kp(), joint.kd(), joint.mirror_sign() < 0 ? "-" : "", joint.mirror()));
  }
  if (anatomy->body.unreadable_meshes > 0) {
    notes.push_back(absl::StrCat("went on without ", anatomy->body.unreadable_meshes,
                                 " meshes that are missing or cannot be read"));
  }
  std::ranges::copy(anatomy->body.notes, std::back_inserter(notes));
  return ImportedRobot{WriteMjcf(*anatomy), ToYaml(robot), StarterTask(*anatomy), std::move(notes)};
}

}  // namespace stride
