#include "actor/env/compiled_task.h"

#include "actor/env/commands/footstep_modes.h"
#include "actor/env/expression_check.h"
#include "actor/env/expression_mirror.h"
#include "actor/env/rewards/reward.h"
#include "actor/model/kinematics.h"
#include "actor/model/stairs.h"
#include "actor/physics/batched/support.h"
#include "actor/reference/joint_cycles.h"
#include "common/policy/policy.h"
#include "common/task/command_bands.h"
#include "common/task/task.h"

namespace stride {

namespace {

v1::ImuMounting MountingOf(const RobotModel& robot) {
  const Kinematics rest(robot);
  const mjModel& model = *robot.nominal;
  v1::ImuMounting mounting;
  mounting.set_name(mj_id2name(&model, mjOBJ_SITE, robot.imu_site));
  mounting.mutable_base_from_imu_wxyz()->resize(4);
  mju_mat2Quat(mounting.mutable_base_from_imu_wxyz()->mutable_data(),
               rest.data()->site_xmat + 9 * robot.imu_site);
  for (int joint = 1; joint < model.njnt; ++joint) {
    int body = model.site_bodyid[robot.imu_site];
    while (body > model.jnt_bodyid[joint]) body = model.body_parentid[body];
    if (body != model.jnt_bodyid[joint]) continue;
    v1::ImuMounting::Hinge* hinge = mounting.add_hinges();
    hinge->set_joint(mj_id2name(&model, mjOBJ_JOINT, joint));
    hinge->mutable_axis()->Assign(rest.data()->xaxis + 3 * joint,
                                  rest.data()->xaxis + 3 * joint + 3);
  }
  return mounting;
}

v1::PolicyInterface InterfaceOf(const v1::TaskBundle& bundle, const RobotModel& robot) {
  const v1::Task& task = bundle.task();
  v1::PolicyInterface interface;
  interface.set_robot(bundle.robot().name());
  interface.set_imu_link(bundle.robot().imu_link());
  if (robot.imu_site >= 0) *interface.mutable_imu() = MountingOf(robot);
  *interface.mutable_revisions() = bundle.robot().revisions();
  for (const auto* joints : {&robot.joints, &robot.welded_joints}) {
    for (const JointSpec& spec : *joints) {
      v1::PolicyJoint* joint = spec.driven ? interface.add_joints() : interface.add_frozen_joints();
      joint->set_name(spec.name);
      joint->set_rest_rad(spec.rest_rad);
      joint->set_kp(spec.kp);
      joint->set_kd(spec.kd);
      joint->set_min_rad(spec.min_rad);
      joint->set_max_rad(spec.max_rad);
      joint->set_torque_limit_nm(spec.torque_limit_nm);
      joint->set_speed_limit_rad_s(spec.speed_limit_rad_s / task.control().speed_limit_factor());
      if (spec.stops_rad) {
        joint->set_lower_stop_rad(spec.stops_rad->first);
        joint->set_upper_stop_rad(spec.stops_rad->second);
      }
      joint->set_movable(Wanders(task.randomization().wander(), spec));
      if (spec.action_scale_rad) joint->set_action_scale_rad(*spec.action_scale_rad);
    }
  }
  interface.set_history(task.observation().history());
  interface.set_control_dt_s(1 / task.control().rate_hz());
  interface.set_action_scale_rad(task.control().action_scale_rad());
  interface.set_action_clip(task.control().action_clip());
  interface.set_clamp_targets(task.control().clamp_targets());
  interface.set_period_base_s(task.gait().period_base_s());
  interface.set_period_span_s(task.gait().period_span_s());
  interface.set_period_decay_m_s(task.gait().period_decay_m_s());
  interface.set_standing_clock(task.gait().standing_clock());
  return interface;
}

void CheckPayloads(const v1::Task& task, const RobotModel& robot, Diagnostics* diagnostics) {
  for (const v1::Task& stage : ExtremesOf(task)) {
    const std::string why = robot.PayloadProblem(stage.randomization().trunk_added_mass_kg().min());
    if (!why.empty()) return diagnostics->Add("randomization.trunk_added_mass_kg", why);
  }
}

// A run that could not store its policy would be lost at its first checkpoint.
void CheckStorable(const v1::TaskBundle& bundle, const ControlPath& path,
                   Diagnostics* diagnostics) {
  int64_t weights = 0, inputs = path.input_size();
  for (const int width : bundle.task().networks().actor())
    weights += (std::exchange(inputs, width) + 1) * width;
  weights += (inputs + 1) * path.joints();
  // The rest is its self-test and its names.
  const int64_t bytes = 4 * (weights + 2 * path.frame_size()) + bundle.ByteSizeLong() +
                        path.interface().ByteSizeLong() + (1 << 16);
  if (std::cmp_greater(bytes, kPolicyFile.max_bytes))
    diagnostics->Add("networks.actor", "its ", weights, " weights would make a policy file of ",
                     bytes >> 20, " MiB, and one may have ", kPolicyFile.max_bytes >> 20);
}

// Terms and inputs that need footsteps or a reference.
void CheckNeeds(const v1::Task& task, Diagnostics* diagnostics) {
  const bool mimics = task.reference().has_file() || task.reference().has_compass_slope_rad();
  const auto check = [&](const std::string& key, bool needs_footsteps, bool needs_reference) {
    if (needs_footsteps && !HasFootsteps(task)) diagnostics->Add(key, "needs commands.footsteps");
    if (needs_reference && !mimics) diagnostics->Add(key, "needs a reference");
  };
  for (const auto& [name, term] : task.reward().terms()) {
    const TermKind* kind = KindOf(name, term);
    if (kind != nullptr)
      check(Child("reward.terms", name), kind->needs == TermKind::Needs::kFootsteps,
            kind->needs == TermKind::Needs::kReference);
  }
  for (const auto& [key, inputs] : {std::pair{"observation.actor", &task.observation().actor()},
                                    {"observation.critic", &task.observation().critic()}}) {
    for (int i = 0; i < inputs->size(); ++i) {
      const InputKind* kind = FindByName(InputKinds(), inputs->Get(i).name());
      if (kind != nullptr) check(Child(key, i), kind->needs == Estimate::kPosition, kind->mimics);
    }
  }
  if (HasFootsteps(task) &&
      std::ranges::count(task.observation().actor(), "footsteps", &v1::Input::name) == 0) {
    diagnostics->Add("observation.actor", "a task with footsteps needs the input `footsteps`");
  }
}

void AddStance(const v1::Task& task, const Kinematics& kinematics, v1::PolicyInterface* interface,
               Diagnostics* diagnostics) {
  const Vector3 left_m = kinematics.SoleM(0), right_m = kinematics.SoleM(1);
  const double width_m = left_m[1] - right_m[1];
  interface->mutable_stance()->set_forward_m(left_m[0]);
  interface->mutable_stance()->set_half_width_m(width_m / 2);
  interface->mutable_stance()->set_height_m(-left_m[2]);
  const v1::Footsteps& footsteps = task.commands().footsteps();
  const auto spans = [&](const v1::Task& stage) {
    const v1::Range& range = stage.commands().footsteps().width_m();
    return width_m > range.min() && width_m < range.max();
  };
  if (!std::ranges::all_of(ExtremesOf(task), spans))
    diagnostics->Add("commands.footsteps.width_m", "must lie on both sides of the rest pose's ",
                     width_m, " m");
  for (const std::string& mode : SortedKeys(footsteps.modes())) {
    if (FindByName(ModeKinds(), mode) == nullptr)
      diagnostics->Add(Child("commands.footsteps.modes", mode),
                       Unknown("mode", mode, NamesOf(ModeKinds())));
  }
}

absl::Status AddReference(const v1::TaskBundle& bundle, const Diagnostics& places,
                          Kinematics* kinematics, v1::PolicyInterface* interface) {
  const v1::Reference& config = bundle.task().reference();
  if (!config.has_file() && !config.has_compass_slope_rad()) return absl::OkStatus();
  const auto cycles = config.has_file()
                          ? CsvCycles(bundle, places.PlaceOf("reference_csv"), kinematics->robot())
                          : CompassCycles(bundle.task(), *interface, kinematics);
  ABSL_RETURN_IF_ERROR(config.has_file() ? cycles.status()
                                         : At(places.PlaceOf("reference"), cycles.status()));
  *interface->mutable_reference() = ReferenceFrom(*cycles, kinematics);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::shared_ptr<const CompiledTask>> CompiledTask::Create(v1::TaskBundle bundle,
                                                                         Diagnostics diagnostics) {
  const v1::Task& task = bundle.task();
  const bool stairs = HasFootsteps(task);
  ABSL_ASSIGN_OR_RETURN(
      auto test_robot,
      RobotModel::Build(bundle, v1::Physics(), {.treads = stairs ? kTestTreads : 0}, &diagnostics));
  GroundLayout ground{.treads = stairs ? kTrainingTreads : 0};
  if (IsRough(task.randomization().terrain()))
    ground.terrain_key = Random(task.seed(), Stream::kTerrain, 0).Next();
  ABSL_ASSIGN_OR_RETURN(auto robot,
                        RobotModel::Build(bundle, task.physics(), ground, &diagnostics));
  CheckPayloads(task, *robot, &diagnostics);
  CheckNeeds(task, &diagnostics);
  v1::TensorSpec shape;
  *shape.mutable_interface() = InterfaceOf(bundle, *test_robot);
  Kinematics kinematics(*test_robot);
  if (HasFootsteps(task)) AddStance(task, kinematics, shape.mutable_interface(), &diagnostics);
  const absl::Status referenced =
      AddReference(bundle, diagnostics, &kinematics, shape.mutable_interface());
  ABSL_RETURN_IF_ERROR(referenced.ok() || diagnostics.empty() ? referenced
                                                              : diagnostics.ToStatus());
  ExpressionCheck expressions(task, robot, shape.interface(), &diagnostics);
  ResolvedFrame actor =
      ResolveInputs(task, /*of_critic=*/false, *robot, &expressions, &diagnostics);
  ResolvedFrame critic =
      ResolveInputs(task, /*of_critic=*/true, *robot, &expressions, &diagnostics);
  expressions.CheckRewardsAndFalls();
  *bundle.mutable_task()->mutable_reward() = ResolveReward(task.reward(), &diagnostics);
  const v1::Episode& episode = task.episode();
  if (task.physics().collisions() == v1::COLLISIONS_SOLES && episode.fall_tilt_deg() == 180 &&
      episode.fall_height_fraction() == 0 && episode.fall_when().empty()) {
    diagnostics.Add("physics.collisions", "with `soles` the trunk touches nothing, so set ",
                    "episode.fall_tilt_deg or episode.fall_height_fraction");
  }

  ABSL_RETURN_IF_ERROR(diagnostics.ToStatus());
  *shape.mutable_frame_mirror() = actor.mirror;
  *shape.mutable_critic_mirror() = critic.mirror;
  *shape.mutable_action_mirror() = MirrorOf(kJointsInput, *robot);
  for (const std::string& name : SortedKeys(task.reward().terms())) shape.add_reward_names(name);
  for (const ResolvedInput& resolved : actor.inputs)
    *shape.mutable_interface()->add_inputs() = resolved.input;
  ABSL_ASSIGN_OR_RETURN(ControlPath path, ControlPath::Create(shape.interface()));
  CheckStorable(bundle, path, &diagnostics);
  // Tests during training run on the same engine, with every joint and shape.
  const bool wants_batched = task.physics().engine() == v1::ENGINE_BATCHED;
  std::string engine_note = wants_batched ? WhyNotBatched(*test_robot) : "";
  const v1::Engine engine =
      wants_batched && engine_note.empty() ? v1::ENGINE_BATCHED : v1::ENGINE_MUJOCO;
  auto compiled = std::make_shared<const CompiledTask>(
      std::move(bundle), std::move(robot), std::move(test_robot), engine, std::move(engine_note),
      std::move(path), std::move(actor.inputs), std::move(critic.inputs), std::move(shape));
  for (const auto& [name, trial] : compiled->bundle.task().evaluation().trials()) {
    const std::string why = compiled->ConditionsProblem(trial.conditions());
    if (!why.empty()) diagnostics.Add(Child("evaluation.trials", name), why);
  }
  ABSL_RETURN_IF_ERROR(diagnostics.ToStatus());
  return compiled;
}

absl::StatusOr<std::shared_ptr<const CompiledTask>> CompiledTask::On(
    const ModelRequest& request) const {
  auto other = std::make_shared<CompiledTask>(*this);
  ABSL_ASSIGN_OR_RETURN(other->makers, MakersModel::Load(request, bundle, *test_robot));
  other->bundle = other->makers->bundle;
  other->engine = v1::ENGINE_MUJOCO;
  other->engine_note = "it is a maker's own model";
  const auto built = other->BuildTestRobot(other->bundle, test_robot->ground);
  ABSL_RETURN_IF_ERROR(At(request.file.string(), built.status()));
  other->test_robot = *built;
  return other;
}

absl::StatusOr<std::shared_ptr<RobotModel>> CompiledTask::BuildTestRobot(
    const v1::TaskBundle& changed, const GroundLayout& ground, v1::Collisions collisions) const {
  v1::Physics physics;
  physics.set_collisions(collisions);
  if (makers != nullptr) physics.set_rate_hz(makers->rate_hz);
  Diagnostics diagnostics;
  return RobotModel::Build(changed, physics, ground, &diagnostics,
                           makers == nullptr ? nullptr : makers->spec.get());
}

std::string CompiledTask::ConditionsProblem(const v1::Conditions& conditions) const {
  const bool rough = conditions.has_bump_height_m() || conditions.has_slope_deg() ||
                     conditions.has_step_height_m();
  // A stored task has the default rise written out.
  const bool rises = conditions.rise_m() != v1::Conditions().rise_m();
  if (conditions.has_random_shoves() &&
      (conditions.has_shove_direction_deg() || !conditions.has_shove_m_s()))
    return "random_shoves needs shove_m_s, and takes no direction";
  if (!HasFootsteps(bundle.task())) {
    if (conditions.has_mode() || rises)
      return "only a policy that follows footsteps has modes and stairs";
  } else if (GivesCommands(conditions) || conditions.beyond_range() || rough) {
    return "a policy that follows footsteps takes no velocity command and no rough ground";
  } else if (conditions.has_mode() && FindByName(ModeKinds(), conditions.mode()) == nullptr) {
    return Unknown("mode", conditions.mode(), NamesOf(ModeKinds()));
  }
  return test_robot->PayloadProblem(conditions.payload_kg());
}

}  // namespace stride
