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

v1::JointRole RoleOf(const Anatomy& anatomy, const MovingJoint& joint) {
  const Description& body = anatomy.body;
  if (anatomy.IsInFoot(joint.link)) return v1::JOINT_ROLE_OTHER;
  int axis = 0;
  anatomy[joint].axis.cwiseAbs().maxCoeff(&axis);
  const auto is_sided = [](const MovingJoint& other) { return other.side != v1::SIDE_MIDDLE; };
  if (!is_sided(joint)) {
    if (joint.mirror < 0) return v1::JOINT_ROLE_OTHER;
    const auto is_carried_limb = [&](const MovingJoint& other) {
      return is_sided(other) && body.IsUnder(other.link, joint.link);
    };
    const bool is_low =
        anatomy[joint].anchor_m.z() - anatomy.soles_m[0].min().z() < 1.4 * anatomy.leg_m;
    return (is_low || std::ranges::any_of(anatomy.held, is_carried_limb) ? kWaist : kHead)[axis];
  }
  // The joints of this arm that are nearer the trunk come earlier in the list.
  std::vector<const MovingJoint*> above;
  for (const MovingJoint* other = anatomy.held.data(); other != &joint; ++other) {
    if (is_sided(*other) && body.IsUnder(joint.link, other->link)) above.push_back(other);
  }
  const auto elbow = std::ranges::find(above, v1::JOINT_ROLE_ELBOW, &MovingJoint::role);
  if (elbow != above.end()) return above.end() - elbow <= 3 ? kWrist[axis] : v1::JOINT_ROLE_OTHER;
  const bool is_far =
      !above.empty() &&
      (anatomy[joint].anchor_m - anatomy[*above[0]].anchor_m).norm() > 0.2 * anatomy.leg_m;
  return above.size() >= 3 || (is_far && axis == 1) ? v1::JOINT_ROLE_ELBOW : kShoulder[axis];
}

}  // namespace

void AssignUpperBodyRoles(Anatomy* anatomy) {
  for (MovingJoint& joint : anatomy->held) joint.role = RoleOf(*anatomy, joint);
}

}  // namespace stride
