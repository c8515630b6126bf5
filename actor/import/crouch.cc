#include "actor/import/crouch.h"

#include <algorithm>
#include <cmath>

namespace stride {

void Crouch(Anatomy* anatomy) {
  constexpr double kKneeBendRad = 0.5;
  const std::array joints{anatomy->Find(0, v1::JOINT_ROLE_HIP_PITCH),
                          anatomy->Find(0, v1::JOINT_ROLE_KNEE),
                          anatomy->Find(0, v1::JOINT_ROLE_ANKLE_PITCH)};
  const SourceJoint &hip = (*anatomy)[joints[0]], &knee = (*anatomy)[joints[1]],
                    &ankle = (*anatomy)[joints[2]];
  const auto backward_rad = [](const Vector3d& limb) { return std::atan2(-limb.x(), -limb.z()); };
  const double bent_rad =
      backward_rad(ankle.anchor_m - knee.anchor_m) - backward_rad(knee.anchor_m - hip.anchor_m);
  // Angles about +y, within the joint's range.
  const auto turn = [](const SourceJoint& joint, double pitch_rad) {
    return (joint.Clamp(joint.angle_rad + pitch_rad / joint.axis.y()) - joint.angle_rad) *
           joint.axis.y();
  };
  // Like a bird's, if that is how it is built or the only way it bends.
  const double way = bent_rad < -0.3 || turn(knee, 1) + bent_rad < kKneeBendRad / 2 ? -1 : 1;
  const double knee_rad = turn(knee, way * std::max(kKneeBendRad, way * bent_rad) - bent_rad);
  double best_m = INFINITY;
  for (int hundredths = -100; hundredths <= 100; ++hundredths) {
    const double hip_rad = turn(hip, hundredths / 100.0),
                 ankle_rad = turn(ankle, -hip_rad - knee_rad);
    Anatomy posed = *anatomy;
    for (int i = 0; const double pitch_rad : {hip_rad, knee_rad, ankle_rad}) {
      const MovingJoint &left = joints[i++], &right = anatomy->joints[left.mirror];
      const double angle_rad = (*anatomy)[left].angle_rad + pitch_rad / (*anatomy)[left].axis.y();
      posed.body.SetAngle(left.link, left.index, angle_rad);
      posed.body.SetAngle(right.link, right.index, left.mirror_sign * angle_rad);
    }
    double com_x_m = 0;
    for (const Link& link : posed.body.links)
      com_x_m += link.mass_kg * link.com_m.x() / anatomy->mass_kg;
    const double balance_x_m =
        posed[joints[2]].anchor_m.x() + (anatomy->soles_m[0].center().x() - ankle.anchor_m.x()) / 2;
    const double miss_m =
        std::abs(com_x_m - balance_x_m) + 10 * std::abs(hip_rad + knee_rad + ankle_rad);
    if (miss_m >= best_m) continue;
    best_m = miss_m;
    for (MovingJoint& joint : anatomy->joints)
      joint.rest_rad = std::round(1e4 * posed[joint].Clamp(posed[joint].angle_rad)) / 1e4;
  }
  for (MovingJoint& joint : anatomy->joints) {
    if (joint.side == v1::SIDE_RIGHT)
      joint.rest_rad = joint.mirror_sign * anatomy->joints[joint.mirror].rest_rad + 0.0;
  }
}

}  // namespace stride
