#include "actor/import/mjcf_reader.h"

#include "actor/import/shapes.h"
#include "actor/model/model_file.h"

namespace stride {

namespace {

using RowMajor = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;

// Takes out whatever could stop the model from compiling without bearing on its mass or joints.
absl::Status Strip(const Path& path, mjSpec* spec, Description* description) {
  ABSL_ASSIGN_OR_RETURN(const auto unreadable, DropUnreadableAssets(path, spec));
  description->unreadable_meshes = static_cast<int>(unreadable.size());
  for (mjsElement* element : ElementsOf(spec, mjOBJ_GEOM)) {
    if (*mjs_getName(mjs_getParent(element)->element) == "world") mjs_delete(spec, element);
  }
  for (const mjtObj type : {mjOBJ_KEY, mjOBJ_SENSOR, mjOBJ_PAIR, mjOBJ_HFIELD}) {
    for (mjsElement* element : ElementsOf(spec, type)) mjs_delete(spec, element);
  }
  return absl::OkStatus();
}

void MendInertias(mjSpec* spec, Description* description) {
  for (mjsElement* element : ElementsOf(spec, mjOBJ_BODY)) {
    mjsBody* body = mjs_asBody(element);
    double* full = body->fullinertia;
    const bool diagonal = std::isnan(full[0]);
    const Matrix3d given = diagonal ? Matrix3d(Vector3d(body->inertia).asDiagonal())
                                    : Matrix3d{{full[0], full[3], full[4]},
                                               {full[3], full[1], full[5]},
                                               {full[4], full[5], full[2]}};
    if (!body->explicitinertial || body->mass <= 0 || IsPossible(given)) continue;
    const Matrix3d m = MendInertia(given, body->mass);
    std::copy_n(std::array{m(0, 0), m(1, 1), m(2, 2), m(0, 1), m(0, 2), m(1, 2)}.begin(),
                diagonal ? 3 : 6, diagonal ? body->inertia : full);
    description->notes.push_back("mended the impossible inertia of " + *mjs_getName(element));
  }
}

std::string NameOf(const mjModel& model, mjtObj type, int id) {
  const char* name = mj_id2name(&model, type, id);
  return name != nullptr ? name : absl::StrCat(mju_type2Str(type), "_", id);
}

SourceJoint ReadJoint(const mjModel& m, const mjData& data, int id) {
  const int dof = m.jnt_dofadr[id];
  SourceJoint joint{.name = NameOf(m, mjOBJ_JOINT, id),
                    .hinge = m.jnt_type[id] == mjJNT_HINGE,
                    .anchor_m = Vector3d(data.xanchor + 3 * id),
                    .axis = Vector3d(data.xaxis + 3 * id),
                    .angle_rad = m.qpos0[m.jnt_qposadr[id]],
                    .torque_nm = TorqueLimitNm(m, id),
                    .armature = m.dof_armature[dof],
                    .friction_nm = m.dof_frictionloss[dof],
                    .damping = m.dof_damping[dof]};
  if (m.jnt_limited[id]) joint.range_rad = {m.jnt_range[2 * id], m.jnt_range[2 * id + 1]};
  for (int a = 0; a < m.nactuator; ++a) {
    if (!ActsOn(m, a, id)) continue;
    const double ratio = Square(m.actuator_gear[6 * m.actuator_outadr[a]]);
    joint.armature += ratio * m.actuator_armature[a];
    joint.damping += ratio * m.actuator_damping[a];
  }
  for (int e = 0; e < m.neq; ++e)
    joint.coupled |= m.eq_type[e] == mjEQ_JOINT && (m.eq_obj1id[e] == id || m.eq_obj2id[e] == id);
  return joint;
}

void ReadShape(const mjModel& m, const mjData& data, int geom, Link* link) {
  Isometry3d pose(Eigen::Translation3d(Vector3d(data.geom_xpos + 3 * geom)));
  pose.linear() = RowMajor(data.geom_xmat + 9 * geom);
  std::vector<Vector3d> points =
      PrimitivePoints(m.geom_type[geom], Vector3d(m.geom_size + 3 * geom), pose.linear());
  if (const int mesh = m.geom_dataid[geom]; m.geom_type[geom] == mjGEOM_MESH) {
    for (int v = 0; v < m.mesh_vertnum[mesh]; ++v) {
      points.emplace_back(
          Eigen::Vector3f(m.mesh_vert + 3 * (m.mesh_vertadr[mesh] + v)).cast<double>());
    }
  }
  // Shapes that collide only through listed pairs are still in the collision group, by custom 3.
  link->AddShape(points, pose,
                 (m.geom_contype[geom] | m.geom_conaffinity[geom]) != 0 || m.geom_group[geom] == 3);
}

absl::Status CheckLoops(const Path& path, const mjModel& m, const mjData& data, int root) {
  for (int e = 0; e < m.neq; ++e) {
    if (m.eq_type[e] != mjEQ_CONNECT && m.eq_type[e] != mjEQ_WELD) continue;
    const auto body = [&](int id) {
      return m.eq_objtype[e] == mjOBJ_SITE ? m.site_bodyid[id] : id;
    };
    const int a = body(m.eq_obj1id[e]), b = body(m.eq_obj2id[e]);
    if (m.body_rootid[a] != root || m.body_rootid[b] != root ||
        data.xipos[3 * a + 2] > data.xipos[3 * root + 2])
      continue;
    return Invalid(path.string(), ": an equality joins ", NameOf(m, mjOBJ_BODY, a), " to ",
                   NameOf(m, mjOBJ_BODY, b), " and closes a loop. ", kOpenChainAdvice);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Description> ReadMjcf(const Path& path) {
  ABSL_ASSIGN_OR_RETURN(const Owned<mjSpec> spec, ParseModelFile(path));
  Description description;
  description.name = *spec->modelname;
  ABSL_RETURN_IF_ERROR(Strip(path, spec.get(), &description));
  MendInertias(spec.get(), &description);
  const auto model = CompileModel(spec.get());
  ABSL_RETURN_IF_ERROR(At(path.string(), model.status()));
  const mjModel& m = **model;
  const Owned<mjData> data(mj_makeData(&m));
  mj_kinematics(&m, data.get());

  // The robot is the tree with the most bodies.
  const std::span roots(m.body_rootid, m.nbody);
  const int root = std::ranges::max(
      roots, {}, [&](int id) { return id == 0 ? 0 : std::ranges::count(roots, id); });
  if (root == 0) return Invalid(path.string(), ": the model has no bodies");
  ABSL_RETURN_IF_ERROR(CheckLoops(path, m, *data, root));
  for (int body = root; body < m.nbody && roots[body] == root; ++body) {
    const RowMajor axes(data->ximat + 9 * body);
    Link& link = description.links.emplace_back(Link{
        .name = NameOf(m, mjOBJ_BODY, body),
        .parent = body == root ? -1 : m.body_parentid[body] - root,
        .origin_m = Vector3d(data->xpos + 3 * body),
        .com_m = Vector3d(data->xipos + 3 * body),
        .mass_kg = m.body_mass[body],
        .inertia = axes * Vector3d(m.body_inertia + 3 * body).asDiagonal() * axes.transpose()});
    for (int j = 0; j < m.body_jntnum[body] && body != root; ++j)
      link.joints.push_back(ReadJoint(m, *data, m.body_jntadr[body] + j));
    for (int g = 0; g < m.body_geomnum[body]; ++g)
      ReadShape(m, *data, m.body_geomadr[body] + g, &link);
  }
  if (!RowMajor(data->xmat + 9 * root).isIdentity(1e-3)) {
    description.notes.emplace_back(
        "the root link is turned in the file: give IMU readings with x forward and z up");
  }
  return description;
}

}  // namespace stride
