#include "actor/import/shapes.h"

#include "actor/model/model_file.h"

namespace stride {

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
  const Owned<mjModel> model = CompileMesh(file);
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

}  // namespace stride
