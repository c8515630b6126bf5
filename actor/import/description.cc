#include "actor/import/description.h"

#include "common/base/geometry.h"

namespace stride {

void Link::AddShape(std::span<const Vector3d> points, const Isometry3d& root_from_shape,
                    bool collides) {
  constexpr double kKeptM = 0.03;
  double lowest_m = INFINITY;
  for (const Vector3d& point : points) lowest_m = std::min(lowest_m, (root_from_shape * point).z());
  for (const Vector3d& point : points) {
    const Vector3d placed = root_from_shape * point;
    if (placed.z() < lowest_m + kKeptM)
      (collides ? collision_points_m : visual_points_m).push_back(placed);
  }
}

bool Description::IsUnder(int link, int ancestor) const {
  while (link > ancestor) link = links[link].parent;
  return link == ancestor;
}

void Description::Move(int top, size_t joints_kept, const Isometry3d& motion) {
  for (int i = top; std::cmp_less(i, links.size()); ++i) {
    if (!IsUnder(i, top)) continue;
    Link& link = links[i];
    for (SourceJoint& joint : std::span(link.joints).subspan(i == top ? joints_kept : 0)) {
      joint.anchor_m = motion * joint.anchor_m;
      joint.axis = motion.linear() * joint.axis;
    }
    link.origin_m = motion * link.origin_m;
    link.com_m = motion * link.com_m;
    link.inertia = motion.linear() * link.inertia * motion.linear().transpose();
    for (auto* points : {&link.collision_points_m, &link.visual_points_m}) {
      for (Vector3d& point : *points) point = motion * point;
    }
  }
}

void Description::SetAngle(int link, size_t index, double angle_rad) {
  SourceJoint& joint = links[link].joints[index];
  const Eigen::AngleAxisd turn(angle_rad - std::exchange(joint.angle_rad, angle_rad), joint.axis);
  Move(link, index + 1,
       Eigen::Translation3d(joint.anchor_m) * turn * Eigen::Translation3d(-joint.anchor_m));
}

bool IsPossible(const Matrix3d& inertia) {
  const Vector3d moments = Eigen::SelfAdjointEigenSolver<Matrix3d>(inertia).eigenvalues();
  return moments[0] > 1e-12 && moments[0] + moments[1] >= moments[2];
}

Matrix3d MendInertia(const Matrix3d& inertia, double mass_kg) {
  constexpr double kSmallestRadiusM = 0.01;
  const Eigen::SelfAdjointEigenSolver<Matrix3d> solver(inertia);
  Vector3d moments = solver.eigenvalues().cwiseMax(mass_kg * Square(kSmallestRadiusM));
  moments.head<2>().array() += std::max(0.0, 1.001 * moments[2] - moments[0] - moments[1]) / 2;
  return solver.eigenvectors() * moments.asDiagonal() * solver.eigenvectors().transpose();
}

}  // namespace stride
