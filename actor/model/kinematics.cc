#include "actor/model/kinematics.h"

#include <algorithm>

namespace stride {

void Kinematics::Pose(const JointValues& pose_rad) {
  std::ranges::copy(std::array{0, 0, 0, 1, 0, 0, 0}, data_->qpos);
  for (int j = 0; const JointSpec& joint : robot_.joints)
    data_->qpos[joint.qpos_index] = joint.driven ? pose_rad[j++] : joint.rest_rad;
  mj_kinematics(model(), data());
  mj_comPos(model(), data());
}

Vector3 Kinematics::SoleM(int foot) const {
  Vector3 mean_m{};
  for (int count = 0; const SoleSphere& sphere : robot_.sole_spheres) {
    const Vector3 bottom_m =
        Minus(VectorAt(data_->geom_xpos, sphere.geom), {0, 0, sphere.radius_m});
    if (sphere.foot == foot) mean_m = Lerp(mean_m, bottom_m, 1.0 / ++count);
  }
  return mean_m;
}

}  // namespace stride
