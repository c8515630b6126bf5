#include "actor/import/shapes.h"

#include "actor/model/mesh_file.h"

namespace stride {

Shape PrimitiveShape(int type, const Vector3d& size_m) {
  constexpr int kRound = 32;
  if (type == mjGEOM_SPHERE) return {.points = {Vector3d::Zero()}, .radius_m = size_m[0]};
  if (type == mjGEOM_CAPSULE)
    return {.points = {{0, 0, -size_m[1]}, {0, 0, size_m[1]}}, .radius_m = size_m[0]};
  Shape shape;
  for (int i = 0; i < 8 && type == mjGEOM_BOX; ++i)
    shape.points.emplace_back(
        size_m.cwiseProduct(Vector3d(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1)));
  for (int i = 0; i < kRound; ++i) {
    const Vector3d out(std::cos(i * kTwoPi / kRound), std::sin(i * kTwoPi / kRound), 0);
    for (int end = -1; end <= 1 && type == mjGEOM_CYLINDER; end += 2)
      shape.points.emplace_back(size_m[0] * out + Vector3d(0, 0, end * size_m[1]));
    for (int ring = 0; ring <= kRound / 2 && type == mjGEOM_ELLIPSOID; ++ring) {
      const double polar_rad = ring * kTwoPi / kRound;
      shape.points.emplace_back(
          size_m.cwiseProduct(std::sin(polar_rad) * out + Vector3d(0, 0, std::cos(polar_rad))));
    }
  }
  return shape;
}

std::vector<Vector3d> PointsOf(const Shape& shape) {
  std::vector<Vector3d> points = shape.points;
  if (const std::optional<Mesh> mesh = ReadMesh(shape.mesh)) {
    for (size_t i = 0; i < mesh->vertices.size(); i += 3)
      points.emplace_back(Eigen::Vector3f(&mesh->vertices[i]).cast<double>());
  }
  for (Vector3d& point : points) point = shape.link_from_shape * point;
  return points;
}

}  // namespace stride
