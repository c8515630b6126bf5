#include "actor/import/mjcf_reader.h"

#include <map>
#include <ranges>
#include <set>

#include "actor/import/shapes.h"
#include "actor/model/model_file.h"

namespace stride {

namespace {

using RowMajor = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;

// Takes out whatever could stop the model from compiling without bearing on its mass or joints.
absl::Status Strip(const Path& path, mjSpec* spec, Description* description) {
  ABSL_ASSIGN_OR_RETURN(const auto unreadable, DropUnreadableAssets(path, spec));
  if (!unreadable.empty())
    description->notes.push_back(
        "went on without these meshes, which are missing or cannot be read: " + Listed(unreadable));
  for (mjsElement* element : ElementsOf(spec, mjOBJ_GEOM)) {
    if (*mjs_getName(mjs_getParent(element)->element) == "world") mjs_delete(spec, element);
  }
  for (const mjtObj type : {mjOBJ_KEY, mjOBJ_SENSOR, mjOBJ_PAIR, mjOBJ_HFIELD}) {
    for (mjsElement* element : ElementsOf(spec, type)) mjs_delete(spec, element);
  }
  return absl::OkStatus();
}

std::set<std::string> GyroSites(const mjSpec* spec) {
  std::set<std::string> sites;
  for (mjsElement* element : ElementsOf(spec, mjOBJ_SENSOR)) {
    if (mjs_asSensor(element)->type == mjSENS_GYRO) sites.insert(*mjs_asSensor(element)->objname);
  }
  return sites;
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

class MjcfReader {
 public:
  MjcfReader(const Path& path, const mjModel& model, Description* description)
      : file_(path.string()), m_(model), data_(mj_makeData(&model)), out_(*description) {
    mj_kinematics(&m_, data_.get());
  }

  absl::Status Read(const std::set<std::string>& gyro_sites) {
    // The robot is the tree with the most bodies.
    const std::span roots(m_.body_rootid, m_.nbody);
    const int root = std::ranges::max(
        roots, {}, [&](int id) { return id == 0 ? 0 : std::ranges::count(roots, id); });
    if (root == 0) return Invalid(file_, ": the model has no bodies");
    for (int body = root; body < m_.nbody && roots[body] == root; ++body)
      AddBody(body, body == root);
    for (int site = 0; site < m_.nsite; ++site) {
      const int body = m_.site_bodyid[site];
      if (!bodies_.contains(body)) continue;
      const std::string name = NameOf(m_, mjOBJ_SITE, site);
      out_.frames.push_back({name, bodies_.at(body),
                             PoseAt(m_.site_pos, m_.site_quat, site).linear(),
                             gyro_sites.empty() ? IsNamedImu(name) : gyro_sites.contains(name)});
    }
    for (NamedFrame& frame : out_.frames)
      frame.is_imu &= gyro_sites.empty() || gyro_sites.contains(frame.name);
    ReadTendons();
    ReadEqualities();
    CheckTheRest();
    return diagnostics_.ToStatus();
  }

 private:
  static Isometry3d PoseAt(const mjtNum* positions, const mjtNum* turns, int index) {
    const auto [w, x, y, z] = QuaternionAt(turns, index);
    return Eigen::Translation3d(Vector3d(positions + 3 * index)) * Eigen::Quaterniond(w, x, y, z);
  }

  // A body with several joints becomes a link for each, of which the last has its mass.
  void AddBody(int body, bool is_root) {
    const Isometry3d frame = PoseAt(data_->xpos, data_->xquat, body);
    const std::string name = NameOf(m_, mjOBJ_BODY, body);
    const int joints = is_root ? 0 : m_.body_jntnum[body];
    for (int j = 0; j < std::max(joints, 1); ++j) {
      const int parent = is_root ? -1
                         : j > 0 ? out_.size() - 1
                                 : bodies_.at(m_.body_parentid[body]);
      Link link{.name = name,
                .place = file_,
                .parent = parent,
                .frame = frame,
                .com_m = frame.translation()};
      if (joints > 0) {
        link.joint = ReadJoint(m_.body_jntadr[body] + j);
        joints_[m_.body_jntadr[body] + j] = out_.size();
      }
      if (j < joints - 1) absl::StrAppend(&link.name, "_", link.joint->name);
      out_.links.push_back(std::move(link));
    }
    Link& link = out_.links.back();
    const RowMajor axes(data_->ximat + 9 * body);
    link.com_m = Vector3d(data_->xipos + 3 * body);
    link.mass_kg = m_.body_mass[body];
    link.inertia = axes * Vector3d(m_.body_inertia + 3 * body).asDiagonal() * axes.transpose();
    for (int g = 0; g < m_.body_geomnum[body]; ++g)
      link.shapes.push_back(ReadShape(m_.body_geomadr[body] + g));
    bodies_[body] = out_.size() - 1;
    out_.frames.push_back({.name = name, .link = bodies_[body], .is_imu = IsNamedImu(name)});
    if (m_.body_gravcomp[body] != 0)
      diagnostics_.AddAt(file_, "body " + Quoted(name),
                         "gravcomp lifts it by a force that no robot has; remove that");
  }

  SourceJoint ReadJoint(int id) {
    const int dof = m_.jnt_dofadr[id], position = m_.jnt_qposadr[id];
    SourceJoint joint{.name = NameOf(m_, mjOBJ_JOINT, id),
                      .place = file_,
                      .anchor_m = Vector3d(data_->xanchor + 3 * id),
                      .axis = Vector3d(data_->xaxis + 3 * id),
                      .angle_rad = m_.qpos0[position],
                      .torque_nm = TorqueLimitNm(m_, id),
                      .armature = m_.dof_armature[dof],
                      .friction_nm = m_.dof_frictionloss[dof],
                      .damping = m_.dof_damping[dof],
                      .spring_nm_rad = m_.jnt_stiffness[id],
                      .spring_rest_rad = m_.qpos_spring[position]};
    if (m_.jnt_type[id] != mjJNT_HINGE) {
      joint.obstacle = m_.jnt_type[id] == mjJNT_SLIDE ? "slides" : "is a ball joint";
      return joint;
    }
    if (m_.jnt_limited[id]) joint.range_rad = {m_.jnt_range[2 * id], m_.jnt_range[2 * id + 1]};
    for (int a = 0; a < m_.nactuator; ++a) {
      if (!ActsOn(m_, a, id)) continue;
      const double ratio = Square(m_.actuator_gear[6 * m_.actuator_outadr[a]]);
      joint.armature += ratio * m_.actuator_armature[a];
      joint.damping += ratio * m_.actuator_damping[a];
      if (m_.actuator_biastype[a] == mjBIAS_AFFINE) {
        joint.kp -= ratio * m_.actuator_biasprm[mjNBIAS * a + 1];
        joint.kd -= ratio * m_.actuator_biasprm[mjNBIAS * a + 2];
      }
      if (m_.actuator_dyntype[a] != mjDYN_NONE) lagging_.push_back(joint.name);
    }
    const auto is_set = [](const mjtNum* terms) {
      return std::any_of(terms, terms + mjNPOLY, std::identity());
    };
    if (is_set(m_.jnt_stiffnesspoly + mjNPOLY * id) || is_set(m_.dof_dampingpoly + mjNPOLY * dof))
      diagnostics_.AddAt(file_, "joint " + Quoted(joint.name),
                         "its stiffness or damping is not linear; give one number for each");
    // A file that gives only a few joints an actuator says nothing about the others.
    if (!HasActuator(id) && 3 * m_.nactuator > m_.njnt) joint.obstacle = "has no actuator";
    return joint;
  }

  bool HasActuator(int joint) const {
    return std::ranges::any_of(std::views::iota(0, static_cast<int>(m_.nactuator)),
                               [&](int a) { return ActsOn(m_, a, joint); });
  }

  Shape ReadShape(int geom) const {
    Shape shape = PrimitiveShape(m_.geom_type[geom], Vector3d(m_.geom_size + 3 * geom));
    if (const int mesh = m_.geom_dataid[geom]; m_.geom_type[geom] == mjGEOM_MESH) {
      for (int v = 0; v < m_.mesh_vertnum[mesh]; ++v)
        shape.points.emplace_back(
            Eigen::Vector3f(m_.mesh_vert + 3 * (m_.mesh_vertadr[mesh] + v)).cast<double>());
    }
    shape.link_from_shape = PoseAt(m_.geom_pos, m_.geom_quat, geom);
    // Shapes that collide only through listed pairs are still in the collision group, by custom 3.
    shape.collides =
        (m_.geom_contype[geom] | m_.geom_conaffinity[geom]) != 0 || m_.geom_group[geom] == 3;
    return shape;
  }

  // Those whose joints lie between these bodies.
  std::vector<int> LinksBetween(int first, int second) const {
    std::vector<int> links;
    if (!bodies_.contains(first) || !bodies_.contains(second)) return links;
    for (int a = bodies_.at(first), b = bodies_.at(second); a != b;) {
      int& deeper = a > b ? a : b;
      if (out_.links[deeper].joint) links.push_back(deeper);
      deeper = out_.links[deeper].parent;
    }
    return links;
  }

  bool ExertsForce(int tendon) const {
    bool exerts = m_.tendon_limited[tendon] || m_.tendon_stiffness[tendon] != 0 ||
                  m_.tendon_damping[tendon] != 0 || m_.tendon_frictionloss[tendon] != 0 ||
                  m_.tendon_armature[tendon] != 0;
    for (int a = 0; a < m_.nactuator; ++a)
      exerts |= m_.actuator_trntype[a] == mjTRN_TENDON && m_.actuator_trnid[2 * a] == tendon;
    for (int e = 0; e < m_.neq; ++e)
      exerts |= m_.eq_active0[e] && m_.eq_type[e] == mjEQ_TENDON &&
                (m_.eq_obj1id[e] == tendon || m_.eq_obj2id[e] == tendon);
    return exerts;
  }

  void ReadTendons() {
    for (int tendon = 0; tendon < m_.ntendon; ++tendon) {
      if (!ExertsForce(tendon)) continue;
      Coupling coupling{
          absl::StrCat(file_, ": the tendon ", Quoted(NameOf(m_, mjOBJ_TENDON, tendon))), {}};
      for (int last_body = -1, w = m_.tendon_adr[tendon];
           w < m_.tendon_adr[tendon] + m_.tendon_num[tendon]; ++w) {
        const int id = m_.wrap_objid[w];
        if (m_.wrap_type[w] == mjWRAP_JOINT && joints_.contains(id))
          coupling.links.push_back(joints_.at(id));
        if (m_.wrap_type[w] != mjWRAP_SITE) continue;
        std::ranges::copy(
            LinksBetween(std::exchange(last_body, m_.site_bodyid[id]), m_.site_bodyid[id]),
            std::back_inserter(coupling.links));
      }
      out_.couplings.push_back(std::move(coupling));
    }
  }

  void ReadEqualities() {
    for (int e = 0; e < m_.neq; ++e) {
      if (!m_.eq_active0[e]) continue;
      int first = m_.eq_obj1id[e], second = m_.eq_obj2id[e];
      if (m_.eq_type[e] == mjEQ_CONNECT || m_.eq_type[e] == mjEQ_WELD) {
        if (m_.eq_objtype[e] == mjOBJ_SITE)
          std::tie(first, second) = std::pair(m_.site_bodyid[first], m_.site_bodyid[second]);
        out_.couplings.push_back({absl::StrCat(file_, ": the loop that an equality closes between ",
                                               Quoted(NameOf(m_, mjOBJ_BODY, first)), " and ",
                                               Quoted(NameOf(m_, mjOBJ_BODY, second))),
                                  LinksBetween(first, second)});
      } else if (m_.eq_type[e] == mjEQ_JOINT) {
        // The one without the motor follows.
        if (second >= 0 && HasActuator(first) && !HasActuator(second)) std::swap(first, second);
        if (!joints_.contains(first)) continue;
        SourceJoint& follower = out_.joint(joints_.at(first));
        if (second >= 0) {
          follower.obstacle = "is tied to " + Quoted(NameOf(m_, mjOBJ_JOINT, second));
        } else {
          const double angle_rad = follower.angle_rad + m_.eq_data[mjNEQDATA * e];
          follower.range_rad = {angle_rad, angle_rad};
        }
      }
    }
  }

  void CheckTheRest() {
    if (m_.nflex > 0)
      diagnostics_.AddAt(file_, "<flex>", "soft bodies are not modelled; make them rigid");
    if (m_.opt.density != 0 || m_.opt.viscosity != 0)
      out_.notes.emplace_back("the drag of the medium, which <option> gives, is not modelled");
    if (!lagging_.empty())
      out_.notes.push_back(
          "these joints' actuators have dynamics of their own, which are not modelled, so cover "
          "them with randomization.actuation_delay_ms: " +
          Listed(lagging_));
  }

  const std::string file_;
  const mjModel& m_;
  const Owned<mjData> data_;
  Description& out_;
  Diagnostics diagnostics_;
  // From MuJoCo's numbers to links.
  std::map<int, int> bodies_, joints_;
  std::vector<std::string> lagging_;
};

}  // namespace

absl::StatusOr<Description> ReadMjcf(const Path& path) {
  ABSL_ASSIGN_OR_RETURN(const Owned<mjSpec> spec, ParseModelFile(path));
  Description description;
  description.name = *spec->modelname;
  const std::set<std::string> gyro_sites = GyroSites(spec.get());
  ABSL_RETURN_IF_ERROR(Strip(path, spec.get(), &description));
  MendInertias(spec.get(), &description);
  description.source = CompileModel(spec.get());
  ABSL_RETURN_IF_ERROR(At(path.string(), description.source.status()));
  ABSL_RETURN_IF_ERROR(MjcfReader(path, **description.source, &description).Read(gyro_sites));
  return description;
}

}  // namespace stride
