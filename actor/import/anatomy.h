// Works out what is what in a biped, from its kinematics alone.
#ifndef STRIDE_ACTOR_IMPORT_ANATOMY_H_
#define STRIDE_ACTOR_IMPORT_ANATOMY_H_

#include <array>
#include <vector>

#include "actor/import/description.h"
#include "stride/v1/task.pb.h"

namespace stride {

struct MovingJoint {
  int link;
  size_t index;
  v1::JointRole role = v1::JOINT_ROLE_OTHER;
  v1::Side side = v1::SIDE_MIDDLE;
  // In the same list of Anatomy, or -1.
  int mirror = -1, mirror_sign = 1;
  double rest_rad = 0;
};

struct Anatomy {
  SourceJoint& operator[](const MovingJoint& joint) {
    return body.links[joint.link].joints[joint.index];
  }
  const SourceJoint& operator[](const MovingJoint& joint) const {
    return body.links[joint.link].joints[joint.index];
  }
  // The nearest link, from this one up, that is the root or has a driven or held joint.
  int GroupOf(int link) const;
  bool IsInFoot(int link) const;
  const MovingJoint& Find(int leg, v1::JointRole role) const;

  // Facing x, with the root at the origin and the frozen joints at their pose.
  Description body;
  // The left leg from the hip down, the right leg, then any others that were asked for.
  std::vector<MovingJoint> joints;
  // The other hinges, which the robot holds at their pose.
  std::vector<MovingJoint> held;
  // Left, then right. A sole is flat: its box has no height.
  std::array<int, 2> feet{};
  std::array<Eigen::AlignedBox3d, 2> soles_m;
  double mass_kg = 0;
  // From the hip to the sole.
  double leg_m = 0;
};

// Leaves the rest pose at zero. `keep` names joints outside the legs that the policy is to move
// too.
absl::StatusOr<Anatomy> Analyze(Description description, std::span<const std::string> keep);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_ANATOMY_H_
