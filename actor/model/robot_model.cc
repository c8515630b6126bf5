#include "actor/model/robot_model.h"

#include <algorithm>
#include <cmath>

#include "actor/model/scene.h"

namespace stride {

namespace {

// Stands in for the range of a joint that has none.
constexpr double kUnlimitedRad = 100;

std::vector<std::string> NamesIn(const mjModel& model, mjtObj type, int count) {
  std::vector<std::string> names;
  for (int id = 1; id < count; ++id) {  // Leaves out the world, or the free joint.
    if (const char* name = mj_id2name(&model, type, id)) names.emplace_back(name);
  }
  return names;
}

void ResolveBodies(const v1::Robot& robot, RobotModel* out, Diagnostics* diagnostics) {
  const mjModel& model = *out->nominal;
  out->kinds.assign(model.nbody, BodyKind::kOther);
  const auto find = [&](const std::string& key, const std::string& name, BodyKind kind) {
    const int id = mj_name2id(&model, mjOBJ_BODY, name.c_str());
    if (id > 0) out->kinds[id] = kind;
    if (id <= 0)
      diagnostics->Add(key, Unknown("link", name, NamesIn(model, mjOBJ_BODY, model.nbody)));
    return std::max(id, 0);
  };
  out->base = find("robot.imu_link", robot.imu_link(), BodyKind::kOther);
  for (const std::string& name : robot.trunk_links()) {
    find("robot.trunk_links", name, BodyKind::kTrunk);
  }
  for (const std::string& name : robot.penalized_links()) {
    find("robot.penalized_links", name, BodyKind::kPenalized);
  }
  out->feet = {find("robot.left_foot", robot.left_foot(), BodyKind::kLeftFoot),
               find("robot.right_foot", robot.right_foot(), BodyKind::kRightFoot)};
  out->knees = out->feet;
  out->kinds[0] = BodyKind::kGround;
  std::fill(out->kinds.end() - out->treads, out->kinds.end(), BodyKind::kTread);
  if (!diagnostics->empty()) return;
  if (model.njnt == 0 || model.jnt_type[0] != mjJNT_FREE || model.jnt_bodyid[0] != out->base) {
    diagnostics->Add("robot.imu_link", "must be the model's first body, and have a free joint");
  }
  for (int foot = 0; foot < 2; ++foot) {
    for (int geom = 0; geom < model.ngeom; ++geom) {
      if (model.geom_bodyid[geom] == out->feet[foot] && model.geom_type[geom] == mjGEOM_SPHERE) {
        out->soles[foot].push_back(geom);
      }
    }
    if (out->soles[foot].empty() || out->feet[0] == out->feet[1]) {
      diagnostics->Add(foot == 0 ? "robot.left_foot" : "robot.right_foot",
                       "each foot needs a link of its own, with spheres for its sole");
    }
  }
}

void ResolveJoints(const v1::Robot& robot, RobotModel* out, Diagnostics* diagnostics) {
  const mjModel& model = *out->nominal;
  const v1::Control& control = out->control;
  for (int j = 0; j < robot.joints_size(); ++j) {
    const v1::Joint& joint = robot.joints(j);
    const std::string key = Child("robot.joints", j);
    const int id = mj_name2id(&model, mjOBJ_JOINT, joint.name().c_str());
    if (id < 0 || model.jnt_type[id] != mjJNT_HINGE) {
      diagnostics->Add(key + ".name",
                       Unknown("joint", joint.name(), NamesIn(model, mjOBJ_JOINT, model.njnt)));
      continue;
    }
    const bool limited = model.jnt_limited[id];
    const double factor = control.position_limit_factor();
    const auto mirror = std::ranges::find(robot.joints(), joint.mirror(), &v1::Joint::name);
    const JointSpec& spec = out->joints.emplace_back(
        JointSpec{.role = joint.role(),
                  .side = joint.side(),
                  .rest_rad = joint.rest_rad(),
                  .min_rad = limited ? factor * model.jnt_range[2 * id] : -kUnlimitedRad,
                  .max_rad = limited ? factor * model.jnt_range[2 * id + 1] : kUnlimitedRad,
                  .kp = joint.kp() * control.stiffness_factor(),
                  .kd = joint.kd() * control.damping_factor(),
                  .torque_limit_nm = joint.torque_limit_nm() * control.torque_limit_factor(),
                  .speed_limit_rad_s = joint.speed_limit_rad_s() * control.speed_limit_factor(),
                  .mirror = static_cast<int>(mirror - robot.joints().begin()),
                  .mirror_sign = joint.mirror_sign(),
                  .qpos_index = model.jnt_qposadr[id],
                  .dof_index = model.jnt_dofadr[id]});
    if (spec.rest_rad < spec.min_rad || spec.rest_rad > spec.max_rad) {
      diagnostics->Add(key + ".rest_rad", spec.rest_rad, " is outside the joint's range, ",
                       spec.min_rad, " to ", spec.max_rad);
    }
    if (spec.role == v1::JOINT_ROLE_KNEE) {
      out->knees[spec.side == v1::SIDE_RIGHT] = model.jnt_bodyid[id];
    }
  }
  if (diagnostics->empty() && model.njnt != robot.joints_size() + 1) {
    diagnostics->Add("robot.joints", "must list every joint of the model: ",
                     absl::StrJoin(NamesIn(model, mjOBJ_JOINT, model.njnt), ", "));
  }
}

void MeasureRestPose(RobotModel* out) {
  const mjModel* model = out->nominal.get();
  const Owned<mjData> data(mj_makeData(model));
  std::ranges::copy(std::array{0, 0, 0, 1, 0, 0, 0}, data->qpos);
  for (const JointSpec& joint : out->joints) data->qpos[joint.qpos_index] = joint.rest_rad;
  mj_kinematics(model, data.get());
  for (const std::vector<int>& sole : out->soles) {
    for (const int geom : sole) {
      out->rest_height_m =
          std::max(out->rest_height_m, model->geom_size[3 * geom] - data->geom_xpos[3 * geom + 2]);
    }
  }

  for (JointSpec& joint : out->joints) {
    const Vector3 axis = VectorAt(data->xaxis, model->dof_jntid[joint.dof_index]);
    joint.axis_sign = std::ranges::max(axis, {}, Square) < 0 ? -1 : 1;
  }
}

// Damping computed from the last velocity overshoots when the time step is long. This much more
// rotor inertia turns it into the trapezoidal rule, which is stable at any step and close to what
// a drive's own fast loop does.
void CompensateTimeStep(RobotModel* out) {
  const double excess_s = out->nominal->opt.timestep - 1 / v1::Physics().rate_hz();
  for (const JointSpec& joint : out->joints) {
    out->nominal->dof_armature[joint.dof_index] += std::max(0.0, excess_s) * joint.kd / 2;
  }
}

}  // namespace

absl::StatusOr<std::shared_ptr<const RobotModel>> RobotModel::Build(const v1::TaskBundle& bundle,
                                                                    const v1::Physics& physics,
                                                                    std::optional<Terrain> terrain,
                                                                    int treads,
                                                                    Diagnostics* diagnostics) {
  auto scene = CompileScene(bundle, physics, terrain ? &*terrain : nullptr, treads);
  ABSL_RETURN_IF_ERROR(At(diagnostics->PlaceOf("mjcf"), scene.status()));
  auto robot = std::make_shared<RobotModel>();
  robot->nominal = *std::move(scene);
  robot->terrain = std::move(terrain);
  robot->treads = treads;
  robot->control = bundle.task().control();
  robot->substeps =
      static_cast<int>(std::ceil(physics.rate_hz() / robot->control.rate_hz() - 1e-9));
  robot->nominal->opt.timestep = 1 / (robot->control.rate_hz() * robot->substeps);
  ResolveBodies(bundle.robot(), robot.get(), diagnostics);
  ResolveJoints(bundle.robot(), robot.get(), diagnostics);
  ABSL_RETURN_IF_ERROR(diagnostics->ToStatus());
  MeasureRestPose(robot.get());
  CompensateTimeStep(robot.get());
  return robot;
}

JointValues RobotModel::RestPose() const {
  JointValues pose_rad{};
  std::ranges::transform(joints, pose_rad.begin(), &JointSpec::rest_rad);
  return pose_rad;
}

std::string RobotModel::PayloadProblem(double added_kg) const {
  const double trunk_kg = nominal->body_mass[base];
  return added_kg > -trunk_kg ? "" : absl::StrCat("the trunk weighs only ", trunk_kg, " kg");
}

}  // namespace stride
