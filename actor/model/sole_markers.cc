#include "actor/model/sole_markers.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "actor/model/model_file.h"

namespace stride {

namespace {

constexpr double kMarkerRadiusM = 0.005;

// Points of a shape in the world, among which are those lowest along `down`.
void AddLowPoints(const mjModel& model, const mjData& data, int geom, const Vector3& down,
                  std::vector<Vector3>* points_m) {
  const Vector3 size_m = VectorAt(model.geom_size, geom);
  const auto add = [&](const Vector3& local_m, double radius_m = 0) {
    Vector3 offset_m;
    mju_mulMatVec3(offset_m.data(), data.geom_xmat + 9 * geom, local_m.data());
    points_m->push_back(
        Plus(Plus(VectorAt(data.geom_xpos, geom), offset_m), Lerp({}, down, radius_m)));
  };
  switch (model.geom_type[geom]) {
    case mjGEOM_SPHERE:
      return add({}, size_m[0]);
    case mjGEOM_CAPSULE:
      for (const double end : {-1, 1}) add({0, 0, end * size_m[1]}, size_m[0]);
      return;
    case mjGEOM_CYLINDER:
      for (int i = 0; i < 64; ++i)
        add(Yawed({size_m[0], 0, i < 32 ? size_m[1] : -size_m[1]}, i * kTwoPi / 32));
      return;
    case mjGEOM_MESH:
      for (int mesh = model.geom_dataid[geom], v = 0; v < model.mesh_vertnum[mesh]; ++v) {
        const float* vertex = model.mesh_vert + 3 * (model.mesh_vertadr[mesh] + v);
        add({vertex[0], vertex[1], vertex[2]});
      }
      return;
    default:
      for (int i = 0; i < 8; ++i)
        add({(i & 1 ? 1 : -1) * size_m[0], (i & 2 ? 1 : -1) * size_m[1],
             (i & 4 ? 1 : -1) * size_m[2]});
  }
}

}  // namespace

bool MarkSole(const mjModel& model, const mjData& data, int body, const Kinematics& own, int foot,
              mjSpec* spec) {
  // The policy's own sole says which way the foot's underside faces.
  const Vector3 down =
      QuaternionAt(own.data()->xquat, own.robot().feet[foot]).BodyToWorld({0, 0, -1});
  std::vector<Vector3> points_m;
  int spheres = 0;
  for (int geom = 0; geom < model.ngeom; ++geom) {
    int link = model.geom_bodyid[geom];
    if ((model.geom_contype[geom] | model.geom_conaffinity[geom]) == 0) continue;
    spheres += link == body && model.geom_type[geom] == mjGEOM_SPHERE;
    while (link > body) link = model.body_parentid[link];
    if (link == body) AddLowPoints(model, data, geom, down, &points_m);
  }
  if (spheres > 0 && std::cmp_equal(spheres, points_m.size())) return true;

  const auto add = [&](const Vector3& centre_world_m, double radius_m) {
    mjsGeom* geom = AddPlainGeom(mjs_findBody(spec, mj_id2name(&model, mjOBJ_BODY, body)));
    geom->type = mjGEOM_SPHERE;
    geom->size[0] = radius_m;
    geom->density = 0;
    geom->contype = points_m.empty();
    geom->conaffinity = 0;
    std::ranges::copy(QuaternionAt(data.xquat, body)
                          .WorldToBody(Minus(centre_world_m, VectorAt(data.xpos, body))),
                      geom->pos);
  };
  if (points_m.empty()) {
    for (const SoleSphere& sphere : own.robot().sole_spheres) {
      if (sphere.foot == foot) add(VectorAt(own.data()->geom_xpos, sphere.geom), sphere.radius_m);
    }
    return false;
  }
  for (int corner = 0; corner < 4; ++corner) {
    constexpr double kOutward = 0.02;
    const Vector3 way =
        Plus(down, {corner & 1 ? kOutward : -kOutward, corner & 2 ? kOutward : -kOutward, 0});
    const Vector3 lowest_m = std::ranges::max(
        points_m, {}, [&](const Vector3& point_m) { return mju_dot3(point_m.data(), way.data()); });
    add(Minus(lowest_m, Lerp({}, down, kMarkerRadiusM)), kMarkerRadiusM);
  }
  return true;
}

}  // namespace stride
