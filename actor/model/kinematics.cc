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

JointValues Kinematics::StandingTorquesNm() const {
  mj_fwdVelocity(model(), data());
  std::vector<double> support(model()->nv);
  for (int foot = 0; foot < 2; ++foot) {
    Vector3 point_m = SoleM(foot);
    point_m[0] = Points().com_base_m[0];
    const Vector3 force_n{0, 0, -model()->opt.gravity[2] * mj_getTotalmass(model()) / 2};
    mj_applyFT(model(), data(), force_n.data(), nullptr, point_m.data(), robot_.feet[foot],
               support.data());
  }
  JointValues torques_nm{};
  for (int j = 0; const JointSpec& joint : robot_.joints)
    torques_nm[j++] = data()->qfrc_bias[joint.dof_index] - support[joint.dof_index];
  return torques_nm;
}

}  // namespace stride
