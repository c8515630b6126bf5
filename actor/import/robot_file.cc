#include "actor/import/robot_file.h"

#include <map>

#include "absl/strings/str_format.h"
#include "actor/model/joints.h"
#include "common/task/task_loader.h"

namespace stride {

namespace {

constexpr double kGravityMPerS2 = 9.81;
constexpr double kGuessedSpeedRadPerS = 20;
// Damping that is computed at the simulation's rate needs this long a time constant to act on.
constexpr double kShortestDampingS = 0.004;

bool IsAnkle(v1::JointRole role) {
  return role == v1::JOINT_ROLE_ANKLE_PITCH || role == v1::JOINT_ROLE_ANKLE_ROLL;
}

struct Drive {
  double kp, kd, torque_nm, speed_rad_s;
};

class Proposer {
 public:
  Proposer(const ImportTuning& tuning, Anatomy* anatomy)
      : tuning_(tuning),
        anatomy_(*anatomy),
        body_(anatomy->body),
        time_(std::sqrt(anatomy->size())) {}

  absl::Status TakeGains(std::span<const std::string> flags) {
    std::vector<int> all = anatomy_.DrivenJoints();
    std::ranges::copy(anatomy_.HeldJoints(), std::back_inserter(all));
    for (const std::string& flag : flags) {
      ABSL_ASSIGN_OR_RETURN(const StatedGains gains, ParseGains("--gains", flag));
      ABSL_ASSIGN_OR_RETURN(const auto chosen, Choose(body_, all, "--gains", gains.joints));
      for (const int link : chosen) stated_[link] = {gains.kp, gains.kd};
    }
    return absl::OkStatus();
  }

  template <typename Joint>
  void Describe(int link, Joint* out) {
    const SourceJoint& joint = body_.joint(link);
    const Drive drive = DriveOf(link);
    out->set_name(AsUtf8(joint.name));
    out->set_role(joint.role);
    out->set_side(joint.side);
    out->set_kp(drive.kp);
    out->set_kd(drive.kd);
    out->set_torque_limit_nm(drive.torque_nm);
    out->set_speed_limit_rad_s(drive.speed_rad_s);
    if (joint.mirror < 0) return;
    out->set_mirror(AsUtf8(body_.joint(joint.mirror).name));
    out->set_mirror_sign(joint.mirror_sign);
  }

  void NoteGuesses() {
    for (const auto& [what, names] : guessed_)
      body_.notes.push_back(absl::StrCat("the file lacks figures, so ", names.size(),
                                         " joints have guessed ", what, ": ", Listed(names)));
    if (!too_soft_.empty())
      body_.notes.push_back(
          "these servos' gains in the file are too soft for their load, and are not used: " +
          Listed(too_soft_));
  }

  bool has_guessed_gains() const { return has_guessed_gains_; }

 private:
  // The stiffness and the torque that suit the joint's load.
  std::pair<double, double> NeedsOf(int link) const {
    const SourceJoint& joint = body_.joint(link);
    const double weight_times_leg_nm = anatomy_.mass_kg * kGravityMPerS2 * anatomy_.leg_m;
    if (anatomy_.IsInLeg(link)) {
      // As on robots that are known to walk.
      const auto [stiffness, torque] = IsAnkle(joint.role)                 ? std::pair(0.16, 0.25)
                                       : joint.role == v1::JOINT_ROLE_KNEE ? std::pair(0.58, 0.7)
                                                                           : std::pair(0.45, 0.5);
      return {stiffness * weight_times_leg_nm, torque * weight_times_leg_nm};
    }
    // A joint above the legs carries the rest of the robot.
    Lump load{.com_m = joint.anchor_m};
    const bool is_above_legs = body_.IsUnder(anatomy_.foot(0), link);
    for (int other = 0; other < body_.size(); ++other) {
      if (body_.IsUnder(other, link) != is_above_legs) load.Add(body_.links[other]);
    }
    // Held out level it sags by a tenth of a radian, and it swings well above the gait's rate.
    const double torque_nm = load.mass_kg * kGravityMPerS2 * (load.com_m - joint.anchor_m).norm();
    const double kp =
        std::max({10 * torque_nm, (load.InertiaAbout(joint) + joint.armature) * Square(18 / time_),
                  0.01 * weight_times_leg_nm});
    return {std::min(kp, 1.5 * weight_times_leg_nm),
            std::max(3 * torque_nm, 0.02 * weight_times_leg_nm)};
  }

  Drive DriveOf(int link) {
    SourceJoint& joint = body_.joint(link);
    const auto given_or = [&](const char* what, double given, double guess) {
      if (given <= 0) guessed_[what].push_back(joint.name);
      return given > 0 ? given : TwoDigits(guess);
    };
    // A pair gets the same gains.
    const bool is_paired = joint.side == v1::SIDE_RIGHT && joint.mirror >= 0;
    const auto [needed_kp, needed_nm] = NeedsOf(is_paired ? joint.mirror : link);
    Drive drive{0, 0, std::max(0.01, given_or("torque limits", joint.torque_nm, needed_nm)),
                given_or("speed limits", joint.speed_rad_s, kGuessedSpeedRadPerS)};
    const bool is_leg = anatomy_.IsInLeg(link) && joint.use == SourceJoint::Use::kDriven;
    const double response_s = time_ / (IsAnkle(joint.role) ? 18 : 30);
    const bool has_own = joint.kp > 0.1 * std::min(needed_kp, 4 * drive.torque_nm);
    if (joint.kp > 0 && !has_own && !stated_.contains(link)) too_soft_.push_back(joint.name);
    if (stated_.contains(link)) {
      std::tie(drive.kp, drive.kd) = stated_.at(link);
    } else if (has_own) {
      drive.kp = std::min(joint.kp, 1e5);
      drive.kd = std::clamp(joint.kd, 0.0, 1e4);
    } else {
      // A gearbox's own damping slows the joint, unless the spring is stiff enough to overcome it.
      const double kp = std::max(std::min(needed_kp, (is_leg ? 4 : 10) * drive.torque_nm),
                                 12 * joint.damping / time_);
      drive.kp = std::max(0.01, TwoDigits(kp * (is_leg ? tuning_.stiffness : 1)));
      has_guessed_gains_ |= is_leg;
    }
    const bool guesses_kd = !stated_.contains(link) && drive.kd == 0;
    // The drive keeps some damping, since that is all that acts after a fault if the file is wrong.
    if (guesses_kd)
      drive.kd =
          std::max(has_own ? 0 : drive.kp * response_s / 4, drive.kp * response_s - joint.damping);
    if (joint.Moves())
      joint.armature =
          given_or("rotor inertias", joint.armature, kShortestDampingS * drive.kp * response_s);
    if (guesses_kd && joint.Moves()) {
      const bool is_light = !is_leg || IsAnkle(joint.role);
      const double inertia_kg_m2 =
          joint.armature + joint.axis.dot(body_.links[link].inertia * joint.axis);
      if (is_light) drive.kd = std::min(drive.kd, inertia_kg_m2 / (0.75 * kShortestDampingS));
      if (!is_leg && !has_own)
        drive.kp = std::clamp(TwoDigits(150 * (drive.kd + joint.damping)), 0.01, drive.kp);
    }
    if (guesses_kd) drive.kd = TwoDigits(drive.kd);
    if (is_leg && !joint.range_rad) guessed_["unlimited ranges"].push_back(joint.name);
    return drive;
  }

  const ImportTuning tuning_;
  const Anatomy& anatomy_;
  Description& body_;
  const double time_;
  std::map<int, std::pair<double, double>> stated_;
  std::map<std::string, std::vector<std::string>> guessed_;
  std::vector<std::string> too_soft_;
  bool has_guessed_gains_ = false;
};

// The heaviest of the base and the links that the waist turns.
int FindChest(const Description& body) {
  std::map<int, double> masses_kg;
  for (int link = 0; link < body.size(); ++link)
    masses_kg[body.GroupOf(link)] += body.links[link].mass_kg;
  int chest = 0;
  for (const int link : body.MovingJoints()) {
    const v1::JointRole role = body.joint(link).role;
    if (role >= v1::JOINT_ROLE_WAIST_YAW && role <= v1::JOINT_ROLE_WAIST_ROLL &&
        masses_kg[link] > masses_kg[chest])
      chest = link;
  }
  return chest;
}

// Rounded, but never past a limit.
double TidyAngleRad(const SourceJoint& joint) {
  const double rounded = std::round(joint.angle_rad * 1e6) / 1e6,
               inward = joint.Clamp(rounded) - rounded;
  const bool is_past = joint.Moves() && std::abs(inward) > 1e-12;
  return std::round(1e6 * rounded + (is_past ? std::copysign(1, inward) : 0)) / 1e6 + 0.0;
}

}  // namespace

double TwoDigits(double value) { return std::stod(absl::StrFormat("%.2g", value)); }

Matrix3d BaseFromImu(const Anatomy& anatomy) {
  return anatomy.body.links[anatomy.imu.link].frame.linear() * anatomy.imu.link_from_frame;
}

absl::StatusOr<ProposedRobot> ProposeRobot(const ImportChoices& choices, const ImportTuning& tuning,
                                           Anatomy* anatomy) {
  const Description& body = anatomy->body;
  const auto name = [&](int link) { return AsUtf8(body.links[link].name); };
  v1::Robot robot;
  robot.set_name(AsUtf8(body.name));
  robot.set_model("robot.xml");
  robot.set_imu_link(name(anatomy->base));
  if (body.GroupOf(anatomy->imu.link) != 0 || !BaseFromImu(*anatomy).isIdentity(1e-3))
    robot.set_imu_site(AsUtf8(anatomy->imu.name));
  robot.set_left_foot(name(anatomy->foot(0)));
  robot.set_right_foot(name(anatomy->foot(1)));
  robot.add_trunk_links(robot.imu_link());
  if (const int chest = FindChest(body); chest != 0) {
    robot.add_trunk_links(name(chest));
    robot.set_payload_link(name(chest));
  }
  Proposer proposer(tuning, anatomy);
  ABSL_RETURN_IF_ERROR(proposer.TakeGains(choices.gains));
  for (const int link : anatomy->DrivenJoints()) {
    v1::Joint* joint = robot.add_joints();
    proposer.Describe(link, joint);
    joint->set_rest_rad(TidyAngleRad(body.joint(link)));
    if (anatomy->IsInLeg(link) && !anatomy->IsInFoot(link) && !IsAnkle(joint->role()))
      robot.add_penalized_links(name(link));
  }
  for (const int link : anatomy->HeldJoints()) {
    v1::FrozenJoint* joint = robot.add_frozen_joints();
    proposer.Describe(link, joint);
    joint->set_position_rad(TidyAngleRad(body.joint(link)));
  }
  proposer.NoteGuesses();
  return ProposedRobot{robot, proposer.has_guessed_gains()};
}

}  // namespace stride
