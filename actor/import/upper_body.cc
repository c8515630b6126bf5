#include "actor/import/upper_body.h"

#include <algorithm>
#include <array>

namespace stride {

namespace {

// For an axis that is nearest to x, y and z.
using Roles = std::array<v1::JointRole, 3>;
constexpr Roles kWaist{v1::JOINT_ROLE_WAIST_ROLL, v1::JOINT_ROLE_WAIST_PITCH,
                       v1::JOINT_ROLE_WAIST_YAW};
constexpr Roles kHead{v1::JOINT_ROLE_HEAD_ROLL, v1::JOINT_ROLE_HEAD_PITCH, v1::JOINT_ROLE_HEAD_YAW};
constexpr Roles kShoulder{v1::JOINT_ROLE_SHOULDER_ROLL, v1::JOINT_ROLE_SHOULDER_PITCH,
                          v1::JOINT_ROLE_SHOULDER_YAW};
constexpr Roles kWrist{v1::JOINT_ROLE_WRIST_ROLL, v1::JOINT_ROLE_WRIST_PITCH,
                       v1::JOINT_ROLE_WRIST_YAW};

// The joint whose line is furthest from both the shoulder and the hand.
int ElbowOf(const Description& body, int shoulder) {
  std::vector<int> arm = body.Subtree(shoulder);
  const Vector3d top_m = body.joint(shoulder).anchor_m;
  const Vector3d hand_m =
      body.links[std::ranges::max(
                     arm, {}, [&](int link) { return (body.links[link].com_m - top_m).norm(); })]
          .com_m;
  std::erase_if(arm, [&](int link) { return body.GroupOf(link) != link; });
  return std::ranges::max(arm, {}, [&](int link) {
    const SourceJoint& joint = body.joint(link);
    return std::min(joint.DistanceM(top_m), joint.DistanceM(hand_m));
  });
}

// The joints that carry it have their roles already.
v1::JointRole RoleOf(const Anatomy& anatomy, int link) {
  const Description& body = anatomy.body;
  const SourceJoint& joint = body.joint(link);
  if (anatomy.IsInLeg(link) || joint.mirror < 0) return v1::JOINT_ROLE_OTHER;
  int axis = 0;
  joint.axis.cwiseAbs().maxCoeff(&axis);
  const auto is_sided = [&](int other) {
    return body.links[other].joint && body.joint(other).side != v1::SIDE_MIDDLE;
  };
  // From the trunk outward.
  std::vector<int> above;
  for (int other = link; (other = body.GroupOf(body.links[other].parent)) > 0;) {
    const v1::JointRole role = body.joint(other).role;
    if (is_sided(link) && std::ranges::count(kHead, role) > 0) return v1::JOINT_ROLE_OTHER;
    if (is_sided(other)) above.insert(above.begin(), other);
  }
  if (!is_sided(link)) {
    const auto is_limb = [&](int other) {
      return is_sided(other) && body.Carried(other).mass_kg > 0.01 * anatomy.mass_kg;
    };
    const bool is_waist = body.Carried(link).mass_kg > 0.3 * anatomy.mass_kg ||
                          std::ranges::any_of(body.Subtree(link), is_limb);
    return (is_waist ? kWaist : kHead)[axis];
  }
  const auto elbow = std::ranges::find(above, v1::JOINT_ROLE_ELBOW,
                                       [&](int other) { return body.joint(other).role; });
  if (elbow != above.end()) return above.end() - elbow <= 3 ? kWrist[axis] : v1::JOINT_ROLE_OTHER;
  return !above.empty() && link == ElbowOf(body, above[0]) ? v1::JOINT_ROLE_ELBOW : kShoulder[axis];
}

}  // namespace

void AssignUpperBodyRoles(Anatomy* anatomy) {
  Description& body = anatomy->body;
  for (const int link : body.MovingJoints()) {
    if (body.joint(link).use == SourceJoint::Use::kHeld)
      body.joint(link).role = RoleOf(*anatomy, link);
  }
}

}  // namespace stride
