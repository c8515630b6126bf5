#include "actor/model/makers_model.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "actor/model/base_frame.h"
#include "actor/model/kinematics.h"
#include "actor/model/model_file.h"
#include "actor/model/sole_markers.h"

namespace stride {

namespace {

// A joint whose gains nobody has stated is held at this natural frequency, half critically damped.
constexpr double kGuessedRadPerS = 60;
constexpr double kUnstatedTorqueNm = 1e5;

const std::string& NameOf(mjsElement* element) { return *mjs_getName(element); }

double Rounded(double value) { return std::stod(absl::StrFormat("%.2g", value)); }

class Loader {
 public:
  Loader(const ModelRequest& request, const RobotModel& own, MakersModel* out)
      : request_(request),
        own_(own),
        out_(*out),
        robot_(*out->bundle.mutable_robot()),
        urdf_(absl::AsciiStrToLower(request.file.extension().string()) == ".urdf") {}

  absl::Status Load() {
    ABSL_ASSIGN_OR_RETURN(out_.spec, ParseModelFile(request_.file));
    ABSL_ASSIGN_OR_RETURN(const auto missing, DropUnreadableAssets(request_.file, spec()));
    Note("It goes on without these meshes, which are missing or cannot be read", missing);
    return At(request_.file.string(), Adapt());
  }

 private:
  mjSpec* spec() const { return out_.spec.get(); }
  int JointId(const std::string& name) const {
    return mj_name2id(model_.get(), mjOBJ_JOINT, name.c_str());
  }
  std::string BodyName(int id) const { return mj_id2name(model_.get(), mjOBJ_BODY, id); }

  void Note(std::string_view text, const auto& names) {
    if (!names.empty())
      out_.notes.push_back(absl::StrCat(text, ": ", absl::StrJoin(names, ", "), "."));
  }

  absl::Status Adapt() {
    out_.rate_hz = std::clamp(1 / spec()->option.timestep, v1::Physics().rate_hz(), 1e4);
    for (mjsElement* mesh : ElementsOf(spec(), mjOBJ_MESH)) {
      if (request_.hull_vertices > 0) mjs_asMesh(mesh)->maxhullvert = request_.hull_vertices;
    }
    ABSL_RETURN_IF_ERROR(Isolate());
    PrepareJoints();
    ABSL_ASSIGN_OR_RETURN(model_, CompileModel(spec()));
    AddUnknownJoints();
    ABSL_RETURN_IF_ERROR(ApplyHolds());
    Pose();
    if (MoveRootToBase(*model_, *data_, Kinematics(own_), spec())) {
      ABSL_ASSIGN_OR_RETURN(model_, CompileModel(spec()));
      Pose();
    }
    if (urdf_) ExcludeOverlaps();
    return MatchLinks();
  }

  // Leaves the tree that has the policy's joints, and sets it free.
  absl::Status Isolate() {
    std::vector<std::string> missing;
    for (const JointSpec& joint : own_.driven_joints()) {
      mjsElement* element = mjs_findElement(spec(), mjOBJ_JOINT, joint.name.c_str());
      if (element == nullptr || mjs_asJoint(element)->type != mjJNT_HINGE)
        missing.push_back(joint.name);
    }
    if (!missing.empty())
      return Invalid("it has no hinge for these joints of the policy: ",
                     absl::StrJoin(missing, ", "));
    mjsBody *world = mjs_findBody(spec(), "world"),
            *root =
                mjs_getParent(mjs_findElement(spec(), mjOBJ_JOINT, own_.joints[0].name.c_str()));
    while (mjs_getParent(root->element) != world) root = mjs_getParent(root->element);
    MeetGroundInPlaceOfScenery();
    for (int i = 0; mjsElement* body : ElementsOf(spec(), mjOBJ_BODY)) {
      if (NameOf(body).empty()) mjs_setName(body, absl::StrCat("stride_link_", i++).c_str());
    }
    std::vector<mjsElement*> unwanted = ElementsOf(spec(), mjOBJ_BODY);
    std::erase_if(unwanted, [&](mjsElement* body) {
      return body == root->element || body == world->element || mjs_getParent(body) != world;
    });
    for (const mjtObj type : {mjOBJ_KEY, mjOBJ_SENSOR})
      std::ranges::copy(ElementsOf(spec(), type), std::inserter(unwanted, unwanted.begin()));
    for (mjsElement* element : unwanted) mjs_delete(spec(), element);
    for (const mjtObj type : {mjOBJ_GEOM, mjOBJ_JOINT}) {
      for (mjsElement* element : ElementsOf(spec(), type)) {
        if (mjs_getParent(element) == (type == mjOBJ_GEOM ? world : root))
          mjs_delete(spec(), element);
      }
    }
    for (mjsElement* field : ElementsOf(spec(), mjOBJ_HFIELD)) mjs_delete(spec(), field);
    mjs_addFreeJoint(root)->align = mjALIGNFREE_FALSE;
    robot_.set_imu_link(NameOf(root->element));
    robot_.clear_imu_site();
    return absl::OkStatus();
  }

  // A shape that collides only through a listed pair with the file's floor must meet the test's.
  void MeetGroundInPlaceOfScenery() {
    constexpr int kGroundOnly = 1 << 15;
    for (mjsElement* element : ElementsOf(spec(), mjOBJ_PAIR)) {
      const mjsPair* pair = mjs_asPair(element);
      std::vector<mjsElement*> own;
      for (const std::string* name : {pair->geomname1, pair->geomname2}) {
        mjsElement* geom = mjs_findElement(spec(), mjOBJ_GEOM, name->c_str());
        if (geom != nullptr && NameOf(mjs_getParent(geom)->element) != "world") own.push_back(geom);
      }
      if (own.size() == 2) continue;
      for (mjsElement* geom : own) mjs_asGeom(geom)->conaffinity |= kGroundOnly;
      mjs_delete(spec(), element);
    }
  }

  void PrepareJoints() {
    std::vector<std::string> slides, rotors;
    for (int i = 0; mjsElement* element : ElementsOf(spec(), mjOBJ_JOINT)) {
      mjsJoint* joint = mjs_asJoint(element);
      if (NameOf(element).empty()) mjs_setName(element, absl::StrCat("stride_joint_", i++).c_str());
      const auto known = std::ranges::find(own_.joints, NameOf(element), &JointSpec::name);
      if (joint->type == mjJNT_SLIDE) {
        slides.push_back(NameOf(element));
        mjs_delete(spec(), element);
      } else if (joint->type == mjJNT_HINGE && joint->armature == 0) {
        // Without one, a drive's damping would shake a light link.
        joint->armature =
            own_.nominal
                ->dof_armature[(known == own_.joints.end() ? own_.joints[0] : *known).dof_index];
        rotors.push_back(NameOf(element));
      }
    }
    Note("These sliding joints are welded", slides);
    if (!rotors.empty())
      out_.notes.push_back(
          absl::StrCat("It gives ", rotors.size(),
                       " joints no rotor inertia, so they have that of the policy's own model."));
    if (!urdf_) return;
    spec()->compiler.balanceinertia = 1;
    spec()->compiler.boundmass = 1e-4;
    spec()->compiler.boundinertia = 1e-8;
  }

  // A joint with no actuator, in a model that has actuators and loops, is part of a linkage.
  bool IsPassive(int joint) const {
    const mjModel& m = *model_;
    for (int actuator = 0; actuator < m.nactuator; ++actuator) {
      if (ActsOn(m, actuator, joint)) return false;
    }
    return m.nactuator > 0 && m.neq > 0;
  }

  void AddUnknownJoints() {
    const mjModel& m = *model_;
    // The task's joints stay the driven ones, whatever else its choices would now cover.
    v1::Control* control = out_.bundle.mutable_task()->mutable_control();
    control->clear_joints();
    for (const JointSpec& joint : own_.driven_joints()) control->add_joints(joint.name);
    const std::vector<JointSpec> known = Joints();
    std::vector<std::string> passive;
    for (int id = 1; id < m.njnt; ++id) {
      const std::string name = mj_id2name(&m, mjOBJ_JOINT, id);
      if (std::ranges::count(known, name, &JointSpec::name) > 0) continue;
      const auto stated =
          std::ranges::find(request_.known.frozen_joints(), name, &v1::FrozenJoint::name);
      const bool is_stated = stated != request_.known.frozen_joints().end();
      if (m.jnt_type[id] != mjJNT_HINGE || (!is_stated && IsPassive(id))) {
        passive.push_back(name);
        continue;
      }
      v1::FrozenJoint* joint = robot_.add_frozen_joints();
      unknown_.insert(name);
      if (is_stated) {
        *joint = *stated;
      } else {
        const double inertia = 1 / m.dof_invweight0[m.jnt_dofadr[id]];
        joint->set_name(name);
        joint->set_position_rad(m.qpos0[m.jnt_qposadr[id]]);
        joint->set_kp(Rounded(inertia * Square(kGuessedRadPerS)));
        joint->set_kd(Rounded(inertia * kGuessedRadPerS));
        joint->set_torque_limit_nm(kUnstatedTorqueNm);
        guessed_.insert(name);
      }
      if (m.jnt_limited[id])
        joint->set_position_rad(
            std::clamp(joint->position_rad(), m.jnt_range[2 * id], m.jnt_range[2 * id + 1]));
    }
    Note("These joints have no drive, and swing freely", passive);
    const auto fit = [&](auto& joint) {
      const int id = JointId(joint.name());
      const double limit_nm = id < 0 ? 0 : TorqueLimitNm(m, id) / control->torque_limit_factor();
      if (limit_nm > 0) joint.set_torque_limit_nm(std::min(joint.torque_limit_nm(), limit_nm));
    };
    std::ranges::for_each(*robot_.mutable_joints(), fit);
    std::ranges::for_each(*robot_.mutable_frozen_joints(), fit);
    // A joint that only this model has may mirror one that it lacks.
    for (v1::FrozenJoint& joint : *robot_.mutable_frozen_joints()) {
      if (unknown_.contains(joint.name()) && !unknown_.contains(joint.mirror()))
        joint.clear_mirror();
    }
  }

  std::vector<JointSpec> Joints() const {
    Diagnostics checked_later;
    return ListJoints(out_.bundle, &checked_later);
  }

  absl::Status ApplyHolds() {
    const std::vector<JointSpec> joints = Joints();
    if (joints.size() > kMaxJoints)
      return Invalid("it has more than ", kMaxJoints, " joints to drive and hold");
    for (const std::string& hold : request_.holds) {
      ABSL_ASSIGN_OR_RETURN(const StatedGains gains, ParseGains("--hold", hold));
      int covered = 0;
      for (v1::FrozenJoint& joint : *robot_.mutable_frozen_joints()) {
        const JointSpec& listed = *std::ranges::find(joints, joint.name(), &JointSpec::name);
        if (listed.driven || JointId(joint.name()) < 0 || !Covers(gains.joints, listed)) continue;
        joint.set_kp(gains.kp);
        joint.set_kd(gains.kd);
        unknown_.insert(joint.name());
        guessed_.erase(joint.name());
        ++covered;
      }
      if (covered == 0)
        return Invalid("--hold ", Quoted(hold), ": it covers none of the model's held joints");
    }
    std::vector<std::string> stated, guessed, lacking;
    for (const v1::FrozenJoint& joint : robot_.frozen_joints()) {
      if (JointId(joint.name()) < 0) lacking.push_back(joint.name());
      if (!unknown_.contains(joint.name())) continue;
      (guessed_.contains(joint.name()) ? guessed : stated)
          .push_back(absl::StrFormat("%s (%g, %g)", joint.name(), joint.kp(), joint.kd()));
    }
    Note("These joints are held with this kp and kd, which --hold changes", stated);
    Note("These joints are held with a kp and kd guessed from their inertia, which --hold changes",
         guessed);
    Note("It lacks these held joints of the policy's robot", lacking);
    return absl::OkStatus();
  }

  void Pose() {
    data_.reset(mj_makeData(model_.get()));
    std::ranges::copy(std::array{0, 0, 0, 1, 0, 0, 0}, data_->qpos);
    for (const JointSpec& joint : Joints()) {
      if (const int id = JointId(joint.name); id >= 0)
        data_->qpos[model_->jnt_qposadr[id]] = joint.rest_rad;
    }
    mj_fwdPosition(model_.get(), data_.get());
  }

  // A URDF does not say which links may collide, and neighbours' shapes often overlap.
  void ExcludeOverlaps() {
    std::set<std::pair<std::string, std::string>> pairs;
    for (const mjContact& contact : std::span(data_->contact, data_->ncon))
      pairs.emplace(BodyName(model_->geom_bodyid[contact.geom[0]]),
                    BodyName(model_->geom_bodyid[contact.geom[1]]));
    std::vector<std::string> names;
    for (const auto& [first, second] : pairs) {
      mjsExclude* exclude = mjs_addExclude(spec());
      mjs_setString(exclude->bodyname1, first.c_str());
      mjs_setString(exclude->bodyname2, second.c_str());
      names.push_back(absl::StrCat(first, " and ", second));
    }
    Note("These links overlap at rest, so they do not collide", names);
  }

  absl::Status MatchLinks() {
    const mjModel &m = *model_, &own = *own_.nominal;
    const Kinematics rest(own_);
    std::vector<std::string> reversed;
    for (const JointSpec& joint : own_.driven_joints()) {
      const int id = JointId(joint.name), own_id = own.dof_jntid[joint.dof_index];
      // A joint is a line, on which its anchor may be anywhere.
      Vector3 apart_m = Minus(VectorAt(data_->xanchor, id), VectorAt(rest.data()->xanchor, own_id));
      mju_cross(apart_m.data(), Vector3(apart_m).data(), data_->xaxis + 3 * id);
      if (Norm(apart_m) > 0.3 * own_.rest_height_m ||
          mju_dot3(data_->xaxis + 3 * id, rest.data()->xaxis + 3 * own_id) < 0.7) {
        reversed.push_back(joint.name);
      }
    }
    Note(
        "In the rest pose, these joints lie or turn otherwise than in the policy's own model, "
        "which may be another robot",
        reversed);
    for (int foot = 0; foot < 2; ++foot) {
      const int own_joint = own.body_jntadr[own.body_weldid[own_.feet[foot]]];
      const int joint = JointId(mj_id2name(&own, mjOBJ_JOINT, own_joint));
      if (joint < 0)
        return Invalid("it lacks the joint that carries the foot, ",
                       Quoted(mj_id2name(&own, mjOBJ_JOINT, own_joint)));
      const int body = m.jnt_bodyid[joint];
      *(foot == 0 ? robot_.mutable_left_foot() : robot_.mutable_right_foot()) = BodyName(body);
      if (!MarkSole(m, *data_, body, rest, foot, spec()))
        out_.notes.push_back(
            BodyName(body) +
            " has no shape to stand on, so it has the sole of the policy's own model.");
    }
    const auto lacks = [&](const std::string& link) {
      return mj_name2id(&m, mjOBJ_BODY, link.c_str()) < 0;
    };
    for (auto* links : {robot_.mutable_trunk_links(), robot_.mutable_penalized_links()})
      links->erase(std::remove_if(links->begin(), links->end(), lacks), links->end());
    if (!robot_.has_payload_link()) robot_.set_payload_link(request_.known.payload_link());
    if (lacks(robot_.payload_link()) || robot_.payload_link().empty()) {
      const std::span masses_kg(m.body_mass, m.nbody);
      robot_.set_payload_link(BodyName(std::ranges::max_element(masses_kg) - masses_kg.begin()));
    }
    return absl::OkStatus();
  }

  const ModelRequest& request_;
  const RobotModel& own_;
  MakersModel& out_;
  v1::Robot& robot_;
  const bool urdf_;
  Owned<mjModel> model_;
  Owned<mjData> data_;
  // Held joints whose gains the policy does not give, and those whose gains nobody does.
  std::set<std::string> unknown_, guessed_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const MakersModel>> MakersModel::Load(const ModelRequest& request,
                                                                     v1::TaskBundle bundle,
                                                                     const RobotModel& own) {
  auto model = std::make_shared<MakersModel>();
  model->name = request.file.filename();
  model->bundle = std::move(bundle);
  ABSL_RETURN_IF_ERROR(Loader(request, own, model.get()).Load());
  return model;
}

}  // namespace stride
