#include "actor/model/robot_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "actor/model/kinematics.h"
#include "common/task/task.h"

namespace stride {

namespace {

// Stands in for the range of a joint that has none.
constexpr double kUnlimitedRad = 100;
constexpr double kHeaviestWeldedShare = 0.05;

std::vector<std::string> NamesIn(const mjModel& model, mjtObj type, int count) {
  std::vector<std::string> names;
  for (int id = 1; id < count; ++id) {  // Leaves out the world, or the free joint.
    if (const char* name = mj_id2name(&model, type, id)) names.emplace_back(name);
  }
  return names;
}

void ResolveBodies(const v1::Robot& robot, RobotModel* out, Diagnostics* diagnostics) {
  const mjModel& model = *out->nominal;
  out->roles.assign(model.nbody, {});
  const auto find = [&](const std::string& key, const std::string& name) {
    const int id = mj_name2id(&model, mjOBJ_BODY, name.c_str());
    if (id <= 0)
      diagnostics->Add("robot." + key,
                       Unknown("link", name, NamesIn(model, mjOBJ_BODY, model.nbody)));
    return std::max(id, 0);
  };
  out->base = find("imu_link", robot.imu_link());
  out->payload = robot.has_payload_link() ? find("payload_link", robot.payload_link()) : out->base;
  if (robot.has_imu_site()) {
    out->imu_site = mj_name2id(&model, mjOBJ_SITE, robot.imu_site().c_str());
    if (out->imu_site < 0)
      diagnostics->Add("robot.imu_site", "the model has no site ", Quoted(robot.imu_site()));
  }
  for (const std::string& name : robot.trunk_links())
    out->roles[find("trunk_links", name)].trunk = true;
  for (const std::string& name : robot.penalized_links())
    out->roles[find("penalized_links", name)].penalized = true;
  out->feet = {find("left_foot", robot.left_foot()), find("right_foot", robot.right_foot())};
  out->roles[0] = {.ground = true};
  std::fill(out->roles.begin() + out->bodies_end(), out->roles.end(),
            BodyRole{.ground = true, .tread = true});
  if (!diagnostics->empty()) return;
  if (model.njnt == 0 || model.jnt_type[0] != mjJNT_FREE || model.jnt_bodyid[0] != out->base) {
    diagnostics->Add("robot.imu_link", "must be the model's first body, and have a free joint");
  }
  for (int foot = 0; foot < 2; ++foot) {
    for (int body = out->feet[foot]; body < out->bodies_end(); ++body) {
      if (body == out->feet[foot] || out->roles[model.body_parentid[body]].foot == foot)
        out->roles[body] = {.foot = foot};
    }
    for (int geom = 0; geom < model.ngeom; ++geom) {
      if (model.geom_bodyid[geom] == out->feet[foot] && model.geom_type[geom] == mjGEOM_SPHERE)
        out->sole_spheres.push_back({foot, geom, model.geom_size[3 * geom]});
    }
    if (std::ranges::count(out->sole_spheres, foot, &SoleSphere::foot) == 0 ||
        out->feet[0] == out->feet[1]) {
      diagnostics->Add(foot == 0 ? "robot.left_foot" : "robot.right_foot",
                       "each foot needs a link of its own, with spheres for its sole");
    }
  }
}

// Finds the joint in the model. False if the model has none of that name.
bool Locate(const mjModel& model, const v1::Control& control, JointSpec* joint) {
  const int id = mj_name2id(&model, mjOBJ_JOINT, joint->name.c_str());
  joint->min_rad = joint->max_rad = joint->rest_rad;
  if (id < 0 || model.jnt_type[id] != mjJNT_HINGE) return false;
  const double factor = joint->driven ? control.position_limit_factor() : 1;
  joint->stops_rad = model.jnt_limited[id]
                         ? std::pair(model.jnt_range[2 * id], model.jnt_range[2 * id + 1])
                         : std::pair(-kUnlimitedRad, kUnlimitedRad);
  const auto [lower_rad, upper_rad] = *joint->stops_rad;
  // A range shrinks toward zero, or if it lacks zero toward its own middle.
  const double centre_rad =
      lower_rad <= 0 && upper_rad >= 0 ? 0 : std::midpoint(lower_rad, upper_rad);
  joint->min_rad = std::lerp(centre_rad, lower_rad, factor);
  joint->max_rad = std::lerp(centre_rad, upper_rad, factor);
  joint->qpos_index = model.jnt_qposadr[id];
  joint->dof_index = model.jnt_dofadr[id];
  return true;
}

void ResolveJoints(std::vector<JointSpec> joints, bool own_model, RobotModel* out,
                   Diagnostics* diagnostics) {
  const mjModel& model = *out->nominal;
  const std::vector<std::string> names = NamesIn(model, mjOBJ_JOINT, model.njnt);
  for (JointSpec& joint : joints) {
    const bool moves = Locate(model, out->control, &joint);
    if (!moves && joint.driven) {
      diagnostics->Add(joint.key + ".name", Unknown("joint", joint.name, names));
    } else if (!moves && own_model && joint.pose_key.starts_with("control.")) {
      diagnostics->Add(joint.pose_key, "the model has ", Quoted(joint.name),
                       " welded, so another pose cannot be simulated; import the robot again");
    } else if (joint.rest_rad < joint.min_rad || joint.rest_rad > joint.max_rad) {
      diagnostics->Add(joint.pose_key, joint.rest_rad, " is outside the joint's range, ",
                       joint.min_rad, " to ", joint.max_rad, ", for ", Quoted(joint.name));
    }
    out->driven += joint.driven;
    (moves ? out->joints : out->welded_joints).push_back(joint);
  }
  if (own_model && diagnostics->empty() && std::cmp_not_equal(model.njnt, out->joints.size() + 1)) {
    diagnostics->Add("robot.joints", "with frozen_joints, must list every joint of the model: ",
                     absl::StrJoin(names, ", "));
  }
}

// A model is drawn symmetric, so a pose is too if each pair has moved alike from there.
void CheckPoseIsSymmetric(const RobotModel& robot, Diagnostics* diagnostics) {
  const auto moved_rad = [&](const JointSpec& joint) {
    return joint.rest_rad - robot.nominal->qpos0[joint.qpos_index];
  };
  for (const JointSpec& joint : robot.driven_joints()) {
    const JointSpec& other = robot.joints[joint.mirror];
    if (std::abs(moved_rad(joint) - joint.mirror_sign * moved_rad(other)) > 1e-5)
      diagnostics->Add(joint.pose_key, "is not the mirror image of that of ", Quoted(other.name));
  }
}

// Compiles the model again, without the held joints that the task welds.
absl::Status WeldChosen(const v1::TaskBundle& bundle, const v1::Physics& physics, RobotModel* out,
                        Diagnostics* diagnostics) {
  const std::string key = "physics.welded_joints";
  const mjModel& whole = *out->nominal;
  std::vector<JointSpec> moving, welded;
  for (const JointSpec& joint : out->joints)
    (!joint.driven && AnyCovers(physics.welded_joints(), joint) ? welded : moving).push_back(joint);
  for (const JointSpec& joint : welded) {
    const double carried_kg = whole.body_subtreemass[whole.dof_bodyid[joint.dof_index]];
    if (carried_kg > kHeaviestWeldedShare * whole.body_subtreemass[out->base])
      diagnostics->Add(key, Quoted(joint.name), " carries ", carried_kg, " kg, which is over ",
                       100 * kHeaviestWeldedShare,
                       "% of the robot; welding it would change how the robot walks");
  }
  ABSL_RETURN_IF_ERROR(diagnostics->ToStatus());
  if (welded.empty()) return absl::OkStatus();
  auto scene = CompileScene(bundle, nullptr, physics, out->ground, welded);
  ABSL_RETURN_IF_ERROR(At(diagnostics->PlaceOf(key), scene.status()));
  out->nominal = *std::move(scene);
  for (JointSpec& joint : moving) Locate(*out->nominal, out->control, &joint);
  out->joints = std::move(moving);
  std::ranges::copy(welded, std::back_inserter(out->welded_joints));
  return absl::OkStatus();
}

void PlaceProbes(const v1::Task& task, RobotModel* out) {
  const mjModel& model = *out->nominal;
  const Kinematics rest(*out);
  const auto toward = [&](int body, const Vector3& direction) {
    return Probe{body, QuaternionAt(rest.data()->xquat, body).WorldToBody(direction)};
  };
  out->probes.resize(Probe::kFirstSphere);
  for (int foot = 0; foot < 2; ++foot) {
    out->probes[Probe::kFoot + foot] = out->probes[Probe::kKnee + foot] = {out->feet[foot]};
    // A foot points along its own x, unless a maker has turned its frame.
    const Vector3 ahead = QuaternionAt(rest.data()->xquat, out->feet[foot]).WorldToBody({1, 0, 0});
    out->probes[Probe::kAheadOfFoot + foot] = {out->feet[foot],
                                               ahead[0] > 0.95 ? Vector3{1, 0, 0} : ahead};
    out->probes[Probe::kAboveFoot + foot] = toward(out->feet[foot], {0, 0, 1});
  }
  out->probes[Probe::kTorso] = {out->payload};
  out->probes[Probe::kTorso + 1] = toward(out->payload, {0, 0, 1});
  for (const JointSpec& joint : out->joints) {
    if (joint.role == v1::JOINT_ROLE_KNEE)
      out->probes[Probe::kKnee + (joint.side == v1::SIDE_RIGHT)] = {
          model.dof_bodyid[joint.dof_index]};
  }
  for (const SoleSphere& sphere : out->sole_spheres)
    out->probes.push_back({out->feet[sphere.foot], VectorAt(model.geom_pos, sphere.geom)});
  std::string texts;
  for (const std::string& text : ExpressionsOf(task)) texts += text;
  std::ranges::replace(texts, '\'', '"');
  for (const std::string& link : NamesIn(model, mjOBJ_BODY, out->bodies_end())) {
    if (texts.find('"' + link + '"') == std::string::npos) continue;
    const int body = mj_name2id(&model, mjOBJ_BODY, link.c_str());
    out->link_probes[link] = static_cast<int>(out->probes.size());
    out->probes.insert(out->probes.end(),
                       {{body}, toward(body, {1, 0, 0}), toward(body, {0, 0, 1})});
  }
}

void MeasureRestPose(RobotModel* out) {
  const Kinematics rest(*out);
  for (const SoleSphere& sphere : out->sole_spheres) {
    out->rest_height_m = std::max(
        out->rest_height_m, sphere.radius_m - VectorAt(rest.data()->geom_xpos, sphere.geom)[2]);
  }
  for (JointSpec& joint : out->joints) {
    const Vector3 axis = VectorAt(rest.data()->xaxis, out->nominal->dof_jntid[joint.dof_index]);
    joint.axis_sign = std::ranges::max(axis, {}, Square) < 0 ? -1 : 1;
  }
}

}  // namespace

absl::StatusOr<std::shared_ptr<RobotModel>> RobotModel::Build(const v1::TaskBundle& bundle,
                                                              const v1::Physics& physics,
                                                              const GroundLayout& ground,
                                                              Diagnostics* diagnostics,
                                                              const mjSpec* makers) {
  auto scene = CompileScene(bundle, makers, physics, ground, {});
  ABSL_RETURN_IF_ERROR(At(diagnostics->PlaceOf("mjcf"), scene.status()));
  auto robot = std::make_shared<RobotModel>();
  robot->nominal = *std::move(scene);
  robot->ground = ground;
  robot->control = bundle.task().control();
  ResolveBodies(bundle.robot(), robot.get(), diagnostics);
  ResolveJoints(ListJoints(bundle, diagnostics), /*own_model=*/makers == nullptr, robot.get(),
                diagnostics);
  if (diagnostics->empty() && makers == nullptr && bundle.task().ppo().mirror() != v1::MIRROR_NONE)
    CheckPoseIsSymmetric(*robot, diagnostics);
  ABSL_RETURN_IF_ERROR(diagnostics->ToStatus());
  ABSL_RETURN_IF_ERROR(WeldChosen(bundle, physics, robot.get(), diagnostics));
  robot->substeps =
      static_cast<int>(std::ceil(physics.rate_hz() / robot->control.rate_hz() - 1e-9));
  robot->nominal->opt.timestep = 1 / (robot->control.rate_hz() * robot->substeps);
  PlaceProbes(bundle.task(), robot.get());
  MeasureRestPose(robot.get());
  return robot;
}

JointValues RobotModel::RestPose() const {
  JointValues pose_rad{};
  std::ranges::transform(joints, pose_rad.begin(), &JointSpec::rest_rad);
  return pose_rad;
}

std::vector<std::string> RobotModel::LinkNames() const {
  return NamesIn(*nominal, mjOBJ_BODY, bodies_end());
}

std::string RobotModel::PayloadProblem(double added_kg) const {
  const double trunk_kg = nominal->body_mass[payload];
  return added_kg > -trunk_kg ? "" : absl::StrCat("the trunk weighs only ", trunk_kg, " kg");
}

}  // namespace stride
