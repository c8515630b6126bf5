#include "actor/import/anatomy.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "actor/import/joint_lines.h"
#include "actor/import/legs.h"
#include "actor/import/mirror_pairs.h"
#include "actor/import/orientation.h"
#include "actor/import/plausibility.h"
#include "actor/import/rest_pose.h"
#include "actor/import/soles.h"
#include "actor/import/upper_body.h"
#include "actor/model/joints.h"
#include "common/policy/sensor_frame.h"

namespace stride {

namespace {

using Use = SourceJoint::Use;

std::vector<int> AllJoints(const Description& body) {
  std::vector<int> joints;
  for (int link = 0; link < body.size(); ++link) {
    if (body.links[link].joint) joints.push_back(link);
  }
  return joints;
}

void Fix(Description* body, int link, Use use) {
  body->joint(link).use = use;
  body->SetAngle(link, body->joint(link).Clamp(body->joint(link).angle_rad));
}

absl::Status FixWhatCannotMove(const ImportChoices& choices, Description* body) {
  std::vector<std::string> locked;
  for (const int link : AllJoints(*body)) {
    const SourceJoint& joint = body->joint(link);
    if (!joint.range_rad || joint.range_rad->first < joint.range_rad->second) continue;
    Fix(body, link, joint.obstacle.empty() ? Use::kLocked : Use::kWelded);
    locked.push_back(absl::StrCat(joint.name, " at ", joint.angle_rad));
  }
  if (!locked.empty())
    body->notes.push_back("these joints' limits allow one angle, at which they are held: " +
                          Listed(locked));
  for (const std::string& choice : choices.weld) {
    ABSL_ASSIGN_OR_RETURN(const auto chosen, Choose(*body, AllJoints(*body), "--weld", choice));
    for (const int link : chosen) Fix(body, link, Use::kWelded);
  }
  return absl::OkStatus();
}

// What is not a hinge with a motor of its own is refused in a leg, and is rigid elsewhere.
absl::Status SettleObstacles(Anatomy* anatomy) {
  Description& body = anatomy->body;
  const auto bears_weight = [&](int link) {
    return std::ranges::count(anatomy->legs[0], link) + std::ranges::count(anatomy->legs[1], link) >
           0;
  };
  for (const Coupling& coupling : body.couplings) {
    if (std::ranges::any_of(coupling.links, bears_weight))
      return Invalid(coupling.subject, " ties a leg's joints together. ", kOpenChainAdvice);
    if (!coupling.links.empty()) body.notes.push_back(coupling.subject + " is not modelled");
  }
  std::vector<std::string> welded;
  Diagnostics diagnostics;
  for (const int link : body.MovingJoints()) {
    const SourceJoint& joint = body.joint(link);
    if (joint.obstacle.empty()) continue;
    if (bears_weight(link))
      diagnostics.AddAt(joint.place, "the leg joint " + Quoted(joint.name),
                        absl::StrCat("it ", joint.obstacle, ". ", kOpenChainAdvice,
                                     "; or make it rigid with --weld"));
    Fix(&body, link, Use::kWelded);
    welded.push_back(absl::StrCat(joint.name, " (it ", joint.obstacle, ")"));
  }
  if (!welded.empty()) body.notes.push_back("these joints are welded: " + Listed(welded));
  return diagnostics.ToStatus();
}

absl::Status PoseHeldJoints(const ImportChoices& choices, Anatomy* anatomy) {
  Description& body = anatomy->body;
  std::vector<int> held = anatomy->HeldJoints();
  std::erase_if(held, [&](int link) { return !body.joint(link).Moves(); });
  for (const int link : held) body.SetAngleOfPair(link, body.joint(link).angle_rad);
  for (const std::string& pose : choices.pose) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(pose, absl::MaxSplits('=', 1));
    double angle_rad = 0;
    if (!absl::SimpleAtod(parts.second, &angle_rad) || !(std::abs(angle_rad) < kTwoPi))
      return Invalid("--pose ", Quoted(pose), ": expected JOINTS=RAD, such as elbow=0.6");
    ABSL_ASSIGN_OR_RETURN(const auto chosen, Choose(body, held, "--pose", parts.first));
    for (const int link : chosen) {
      const SourceJoint& joint = body.joint(link);
      if (joint.side == v1::SIDE_RIGHT && std::ranges::count(chosen, joint.mirror) > 0) continue;
      if (joint.Clamp(angle_rad) != angle_rad)
        return Invalid("--pose ", Quoted(pose), ": ", Quoted(joint.name), " goes from ",
                       joint.range_rad->first, " to ", joint.range_rad->second);
      body.SetAngleOfPair(link, angle_rad);
    }
  }
  return absl::OkStatus();
}

absl::Status Keep(const ImportChoices& choices, Anatomy* anatomy) {
  Description& body = anatomy->body;
  std::vector<int> held = anatomy->HeldJoints();
  std::erase_if(held, [&](int link) { return !body.joint(link).Moves(); });
  for (const std::string& choice : choices.keep) {
    const bool all = choice == "all";
    std::vector<int> chosen = held;
    if (!all) {
      ABSL_ASSIGN_OR_RETURN(chosen, Choose(body, held, "--keep", choice));
    }
    for (const int link : chosen) {
      SourceJoint& joint = body.joint(link);
      if (joint.mirror >= 0) {
        joint.use = body.joint(joint.mirror).use = Use::kDriven;
        continue;
      }
      const std::string why =
          absl::StrCat("no joint is the mirror image of ", Quoted(joint.name),
                       ", so the policy cannot drive it; name one with --mirror");
      if (!all) return Invalid("--keep: ", why);
      body.notes.push_back(why);
    }
  }
  return absl::OkStatus();
}

void WeldExcess(Anatomy* anatomy) {
  Description& body = anatomy->body;
  std::vector<int> held = anatomy->HeldJoints();
  std::ranges::stable_sort(held, {}, [&](int link) { return -body.Carried(link).mass_kg; });
  std::vector<std::string> welded;
  for (; anatomy->DrivenJoints().size() + held.size() > kMaxJoints && !held.empty();
       held.pop_back()) {
    SourceJoint& joint = body.joint(held.back());
    joint.use = Use::kWelded;
    if (joint.mirror >= 0) body.joint(joint.mirror).mirror = -1;
    welded.push_back(joint.name);
  }
  if (!welded.empty())
    body.notes.push_back(
        absl::StrCat("a policy lists at most ", kMaxJoints,
                     " joints, so those that carry least are welded, and left for you to hold: ",
                     Listed(welded)));
}

absl::Status FindImu(const ImportChoices& choices, Anatomy* anatomy) {
  const Description& body = anatomy->body;
  std::vector<NamedFrame> frames = body.frames;
  std::erase_if(frames, [&](const NamedFrame& frame) {
    return choices.imu.empty() ? !frame.is_imu : frame.name != choices.imu;
  });
  if (frames.empty() && !choices.imu.empty())
    return Invalid("--imu: ", Unknown("link or site", choices.imu, NamesOf(body.frames)));
  // One on the base needs no joint's angle to be read.
  std::ranges::stable_partition(
      frames, [&](const NamedFrame& frame) { return body.GroupOf(frame.link) == 0; });
  anatomy->imu =
      frames.empty() ? NamedFrame{body.links[anatomy->base].name, anatomy->base} : frames[0];
  if (frames.size() > 1 && choices.imu.empty())
    anatomy->body.notes.push_back("--imu chooses among these IMUs: " + Listed(NamesOf(frames)));
  return absl::OkStatus();
}

}  // namespace

Vector3d Sole::CentreM() const {
  return std::accumulate(corners_m.begin(), corners_m.end(), Vector3d::Zero().eval()) /
         corners_m.size();
}

int Anatomy::Find(int leg, v1::JointRole role) const {
  const auto found =
      std::ranges::find(legs[leg], role, [&](int link) { return body.joint(link).role; });
  return found == legs[leg].end() ? -1 : *found;
}

Vector3d Anatomy::SoleM(int leg) const {
  return body.links[foot(leg)].frame * soles[leg].CentreM() - Vector3d(0, 0, soles[leg].radius_m);
}

std::vector<int> Anatomy::DrivenJoints() const {
  std::vector<int> driven = legs[0];
  driven.insert(driven.end(), legs[1].begin(), legs[1].end());
  for (const int link : body.MovingJoints()) {
    if (body.joint(link).use == Use::kDriven && std::ranges::count(driven, link) == 0)
      driven.push_back(link);
  }
  return driven;
}

std::vector<int> Anatomy::HeldJoints() const {
  std::vector<int> held = AllJoints(body);
  std::erase_if(held, [&](int link) {
    return body.joint(link).use != Use::kHeld && body.joint(link).use != Use::kLocked;
  });
  return held;
}

absl::StatusOr<std::vector<int>> Choose(const Description& body, std::span<const int> among,
                                        std::string_view flag, const std::string& choice) {
  std::vector<int> chosen;
  std::vector<std::string> names;
  for (const int link : among) {
    const SourceJoint& joint = body.joint(link);
    JointSpec spec;
    spec.name = names.emplace_back(joint.name);
    spec.role = joint.role;
    spec.side = joint.side;
    if (Covers(choice, spec)) chosen.push_back(link);
  }
  if (chosen.empty()) return Invalid(flag, ": ", Unknown("joint", choice, names));
  return chosen;
}

absl::StatusOr<Anatomy> Analyze(Description description, const ImportChoices& choices,
                                const std::string& file) {
  Anatomy anatomy;
  Description& body = anatomy.body = std::move(description);
  anatomy.mass_kg = body.Carried(0).mass_kg;
  if (anatomy.mass_kg < 0.01)
    return Invalid(file, ": the links have no mass: give them <inertial> elements");
  ABSL_RETURN_IF_ERROR(CheckAngleUnits(&body));
  ABSL_RETURN_IF_ERROR(FixWhatCannotMove(choices, &body));
  CentreAnchors(&body);
  ABSL_RETURN_IF_ERROR(At(file, FindLegs(choices.feet, &anatomy)));
  ABSL_ASSIGN_OR_RETURN(const Matrix3d from_file, StandUpright(choices, &anatomy));
  ABSL_RETURN_IF_ERROR(AssignLegRoles(&anatomy));
  ABSL_RETURN_IF_ERROR(SettleObstacles(&anatomy));
  ABSL_RETURN_IF_ERROR(FindSoles(&anatomy));
  ABSL_RETURN_IF_ERROR(FaceForward(choices, from_file, &anatomy));
  ABSL_RETURN_IF_ERROR(CheckSizes(file, &anatomy));
  ABSL_RETURN_IF_ERROR(PairMirrors(choices.mirror, &anatomy));
  AssignUpperBodyRoles(&anatomy);
  ABSL_RETURN_IF_ERROR(PoseHeldJoints(choices, &anatomy));
  ABSL_RETURN_IF_ERROR(Keep(choices, &anatomy));
  WeldExcess(&anatomy);
  ABSL_RETURN_IF_ERROR(FindImu(choices, &anatomy));
  TakeRestPose(&anatomy);
  return anatomy;
}

}  // namespace stride
