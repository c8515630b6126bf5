#include "actor/import/description.h"

#include "actor/mujoco.h"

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

std::vector<Vector3d> PrimitivePoints(int type, const Vector3d& size_m,
                                      const Matrix3d& root_from_shape) {
  const Vector3d down = -root_from_shape.row(2).transpose();
  if (type == mjGEOM_SPHERE) return {size_m[0] * down};
  if (type == mjGEOM_ELLIPSOID)
    return {size_m.cwiseProduct(size_m.cwiseProduct(down).normalized())};
  std::vector<Vector3d> points;
  for (const double end : {-1, 1}) {
    const Vector3d cap(0, 0, end * size_m[1]);
    if (type == mjGEOM_CAPSULE) points.emplace_back(cap + size_m[0] * down);
    for (int i = 0; i < 16 && type == mjGEOM_CYLINDER; ++i) {
      points.emplace_back(
          cap + size_m[0] * Vector3d(std::cos(i * kTwoPi / 16), std::sin(i * kTwoPi / 16), 0));
    }
    for (int i = 0; i < 4 && type == mjGEOM_BOX; ++i) {
      points.emplace_back(size_m.cwiseProduct(Vector3d(i % 2 == 0 ? 1 : -1, i < 2 ? 1 : -1, end)));
    }
  }
  return points;
}

std::optional<std::vector<Vector3d>> MeshPoints(const Path& file, const Vector3d& scale) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return std::nullopt;
  TameMujoco();
  const Owned<mjSpec> spec(mj_makeSpec());
  mjsMesh* mesh = mjs_addMesh(spec.get(), nullptr);
  mjs_setName(mesh->element, "mesh");
  mjs_setString(mesh->file, file.c_str());
  mesh->inertia = mjMESH_INERTIA_SHELL;
  const Owned<mjModel> model(mj_compile(spec.get(), nullptr));
  if (model == nullptr) return std::nullopt;
  // MuJoCo moves a mesh onto its principal axes.
  const Quaternion turn = QuaternionAt(model->mesh_quat);
  std::vector<Vector3d> points;
  for (const float* v = model->mesh_vert; v < model->mesh_vert + 3 * model->nmeshvert; v += 3) {
    points.emplace_back(scale.cwiseProduct(Vector3d(turn.BodyToWorld({v[0], v[1], v[2]}).data()) +
                                           Vector3d(model->mesh_pos)));
  }
  return points;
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
