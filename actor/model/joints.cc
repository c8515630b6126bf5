#include "actor/model/joints.h"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "common/task/schema.h"
#include "common/task/task.h"

namespace stride {

namespace {

struct Group {
  std::string_view name;
  v1::JointRole first, last;
};

constexpr Group kGroups[] = {{"wrists", v1::JOINT_ROLE_WRIST_PITCH, v1::JOINT_ROLE_WRIST_YAW},
                             {"arms", v1::JOINT_ROLE_SHOULDER_PITCH, v1::JOINT_ROLE_WRIST_YAW},
                             {"legs", v1::JOINT_ROLE_HIP_PITCH, v1::JOINT_ROLE_ANKLE_ROLL},
                             {"waist", v1::JOINT_ROLE_WAIST_YAW, v1::JOINT_ROLE_WAIST_ROLL},
                             {"head", v1::JOINT_ROLE_HEAD_YAW, v1::JOINT_ROLE_HEAD_ROLL}};

// A role or group may be one that this robot lacks, so that a task serves many robots.
void CheckChoice(const std::string& key, const std::string& choice,
                 std::span<const JointSpec> joints, Diagnostics* diagnostics) {
  std::vector<std::string> valid = RolesAndGroups();
  if (std::ranges::count(valid, choice) > 0 ||
      std::ranges::any_of(joints, std::bind_front(Covers, choice)))
    return;
  std::ranges::copy(NamesOf(joints), std::back_inserter(valid));
  diagnostics->Add(key, Unknown("joint, role or group", choice, valid));
}

// The entry that covers this joint and the fewest others; or nothing.
std::optional<std::string> NarrowestFor(const JointSpec& joint,
                                        const google::protobuf::Map<std::string, double>& entries,
                                        std::span<const JointSpec> joints) {
  std::vector<std::string> choices = SortedKeys(entries);
  std::erase_if(choices, [&](const std::string& choice) { return !Covers(choice, joint); });
  if (choices.empty()) return std::nullopt;
  return std::ranges::min(choices, {}, [&](const std::string& choice) {
    return std::ranges::count_if(joints, std::bind_front(Covers, choice));
  });
}

JointSpec SpecOf(const auto& joint, const std::string& key, std::string_view pose_name,
                 double rest_rad, const v1::Control& control) {
  return {.name = joint.name(),
          .key = key,
          .pose_key = Child(key, pose_name),
          .role = joint.role(),
          .side = joint.side(),
          .rest_rad = rest_rad,
          .kp = joint.kp(),
          .kd = joint.kd(),
          .torque_limit_nm = joint.torque_limit_nm() * control.torque_limit_factor(),
          .speed_limit_rad_s = joint.speed_limit_rad_s() * control.speed_limit_factor(),
          .mirror_name = joint.mirror(),
          .mirror_sign = joint.mirror_sign()};
}

void ChooseDriven(const v1::Control& control, std::vector<JointSpec>* joints,
                  Diagnostics* diagnostics) {
  if (control.joints().empty()) return;
  auto held = joints->begin();
  for (const std::string& choice : control.joints())
    held = std::stable_partition(held, joints->end(), std::bind_front(Covers, choice));
  for (auto joint = joints->begin(); joint != joints->end(); ++joint) joint->driven = joint < held;
  if (held == joints->begin())
    diagnostics->Add("control.joints", "covers none of the robot's joints");
}

void ApplyTask(const v1::Control& control, std::span<JointSpec> joints) {
  for (JointSpec& joint : joints) {
    if (const auto choice = NarrowestFor(joint, control.pose_rad(), joints)) {
      const auto mirror = std::ranges::find(joints, joint.mirror_name, &JointSpec::name);
      const bool mirrored =
          joint.side == v1::SIDE_RIGHT && mirror != joints.end() && Covers(*choice, *mirror);
      joint.rest_rad = (mirrored ? joint.mirror_sign : 1) * control.pose_rad().at(*choice);
      joint.pose_key = Child("control.pose_rad", *choice);
    }
    joint.kp = ValueFor(joint, control.kp(), joints).value_or(joint.kp);
    joint.kd = ValueFor(joint, control.kd(), joints).value_or(joint.kd);
    if (!joint.driven) continue;
    joint.action_scale_rad = ValueFor(joint, control.action_scales_rad(), joints);
    joint.kp *= control.stiffness_factor();
    joint.kd *= control.damping_factor();
  }
}

// Action scales must be `symmetric` only where training mirrors the policy.
void PairMirrors(std::span<JointSpec> joints, bool symmetric, Diagnostics* diagnostics) {
  for (JointSpec& joint : joints) {
    if (!joint.driven && joint.mirror_name.empty()) continue;
    const auto other = std::ranges::find(joints, joint.mirror_name, &JointSpec::name);
    joint.mirror = static_cast<int>(other - joints.begin());
    if (joint.mirror_name.empty()) {
      diagnostics->Add(joint.key, Quoted(joint.name), " needs a mirror before a task can drive it");
    } else if (other == joints.end()) {
      diagnostics->Add(joint.key + ".mirror", Unknown("joint", joint.mirror_name, NamesOf(joints)));
    } else if (other->mirror_name != joint.name || other->mirror_sign != joint.mirror_sign ||
               joint.mirror_sign == 0) {
      diagnostics->Add(joint.key + ".mirror", Quoted(joint.name), " and ", Quoted(other->name),
                       " must mirror each other with the same sign, 1 or -1");
    } else if (joint.driven && !other->driven) {
      diagnostics->Add("control.joints", "drives ", Quoted(joint.name), " but not its mirror, ",
                       Quoted(other->name));
    } else if (symmetric && joint.driven && joint.action_scale_rad != other->action_scale_rad) {
      diagnostics->Add("control.action_scales_rad", Quoted(joint.name),
                       " needs the same scale as its mirror");
    }
  }
}

}  // namespace

std::optional<double> ValueFor(const JointSpec& joint,
                               const google::protobuf::Map<std::string, double>& entries,
                               std::span<const JointSpec> joints) {
  const auto choice = NarrowestFor(joint, entries, joints);
  return choice ? std::optional(entries.at(*choice)) : std::nullopt;
}

std::string RoleName(int role) {
  return YamlName(v1::JointRole_descriptor()->FindValueByNumber(role));
}

absl::StatusOr<StatedGains> ParseGains(std::string_view flag, const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(text, absl::ByAnyChar("=,"));
  StatedGains gains{parts[0]};
  if (parts.size() != 3 || !absl::SimpleAtod(parts[1], &gains.kp) ||
      !absl::SimpleAtod(parts[2], &gains.kd) ||
      !(gains.kp > 0 && gains.kp <= 1e5 && gains.kd >= 0 && gains.kd <= 1e4))
    return Invalid(flag, " ", Quoted(text), ": expected JOINTS=KP,KD, such as 'waist_*=300,3'");
  return gains;
}

std::vector<std::string> RolesAndGroups() {
  std::vector<std::string> names = NamesOf(kGroups);
  for (int role = 1; role <= v1::JointRole_MAX; ++role) names.push_back(RoleName(role));
  return names;
}

bool Covers(const std::string& choice, const JointSpec& joint) {
  const auto* group = std::ranges::find(kGroups, choice, &Group::name);
  return choice == joint.name || choice == RoleName(joint.role) ||
         (group != std::end(kGroups) && joint.role >= group->first && joint.role <= group->last) ||
         fnmatch(choice.c_str(), joint.name.c_str(), 0) == 0;
}

bool AnyCovers(const google::protobuf::RepeatedPtrField<std::string>& choices,
               const JointSpec& joint) {
  return std::ranges::any_of(choices,
                             [&](const std::string& choice) { return Covers(choice, joint); });
}

std::vector<JointSpec> ListJoints(const v1::TaskBundle& bundle, Diagnostics* diagnostics) {
  const v1::Task& task = bundle.task();
  const v1::Control& control = task.control();
  std::vector<JointSpec> joints;
  for (int j = 0; const v1::Joint& joint : bundle.robot().joints()) {
    joints.push_back(
        SpecOf(joint, Child("robot.joints", j++), "rest_rad", joint.rest_rad(), control));
    joints.back().driven = true;
  }
  for (int j = 0; const v1::FrozenJoint& joint : bundle.robot().frozen_joints())
    joints.push_back(SpecOf(joint, Child("robot.frozen_joints", j++), "position_rad",
                            joint.position_rad(), control));

  for (const auto& [key, choices] :
       {std::pair{"control.joints", &control.joints()},
        {"physics.welded_joints", &task.physics().welded_joints()},
        {"randomization.wander.joints", &task.randomization().wander().joints()}}) {
    for (const std::string& choice : *choices) CheckChoice(key, choice, joints, diagnostics);
  }
  for (const auto& [key, entries] :
       {std::pair{"control.action_scales_rad", &control.action_scales_rad()},
        {"control.pose_rad", &control.pose_rad()},
        {"control.kp", &control.kp()},
        {"control.kd", &control.kd()}}) {
    for (const std::string& choice : SortedKeys(*entries))
      CheckChoice(Child(key, choice), choice, joints, diagnostics);
  }
  ChooseDriven(control, &joints, diagnostics);
  ApplyTask(control, joints);
  PairMirrors(joints, task.ppo().mirror() != v1::MIRROR_NONE, diagnostics);
  return joints;
}

}  // namespace stride
