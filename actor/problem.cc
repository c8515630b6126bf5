#include "actor/problem.h"

#include "actor/reward.h"
#include "common/task.h"

namespace stride {

namespace {

v1::PolicyInterface InterfaceOf(const v1::TaskBundle& bundle, const RobotModel& robot,
                                std::span<const ResolvedInput> inputs) {
  const v1::Task& task = bundle.task();
  v1::PolicyInterface interface;
  interface.set_robot(bundle.robot().name());
  interface.set_imu_link(bundle.robot().imu_link());
  const auto describe = [](const std::string& name, const JointSpec& spec, v1::PolicyJoint* out) {
    out->set_name(name);
    out->set_rest_rad(spec.rest_rad);
    out->set_kp(spec.kp);
    out->set_kd(spec.kd);
    out->set_min_rad(spec.min_rad);
    out->set_max_rad(spec.max_rad);
    out->set_torque_limit_nm(spec.torque_limit_nm);
  };
  for (int j = 0; const JointSpec& spec : robot.joints) {
    describe(bundle.robot().joints(j++).name(), spec, interface.add_joints());
  }
  for (const v1::FrozenJoint& joint : bundle.robot().frozen_joints()) {
    const double pose_rad = joint.position_rad();
    describe(joint.name(),
             {.rest_rad = pose_rad,
              .min_rad = pose_rad,
              .max_rad = pose_rad,
              .kp = joint.kp(),
              .kd = joint.kd(),
              .torque_limit_nm = joint.torque_limit_nm() * task.control().torque_limit_factor()},
             interface.add_frozen_joints());
  }
  for (int i = 0; const ResolvedInput& input : inputs) {
    const auto& given = task.observation().actor(i++).scale();
    v1::PolicyInput* out = interface.add_inputs();
    out->set_name(input.sensed->name);
    for (int k = 0; std::cmp_less(k, input.scales.size()); ++k) {
      out->add_scales(given.empty() ? 1 : given[k % given.size()]);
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
  return interface;
}

// Entry `i` of a mirrored input is this sign times that entry of the original.
std::pair<int, float> MirrorEntry(InputShape shape, int i, const RobotModel& robot) {
  switch (shape) {
    case InputShape::kScalar:
      return {i, 1};
    case InputShape::kVector:
      return {i, i == 1 ? -1 : 1};
    case InputShape::kAngularVector:
      return {i, i == 1 ? 1 : -1};
    case InputShape::kCommand:
      return {i, i == 0 ? 1 : -1};
    case InputShape::kJoints:
      return {robot.joints[i].mirror, robot.joints[i].mirror_sign};
    case InputShape::kFeet:
      return {1 - i, 1};
    case InputShape::kClock:
      return {i, -1};
  }
  std::abort();
}

v1::MirrorMap MirrorOf(std::span<const ResolvedInput> inputs, const std::string& key,
                       const RobotModel& robot, Problems* problems) {
  v1::MirrorMap map;
  for (int index = 0; const ResolvedInput& input : inputs) {
    const int offset = map.sources_size();
    bool symmetric = true;
    for (int i = 0; std::cmp_less(i, input.scales.size()); ++i) {
      const auto [source, sign] = MirrorEntry(input.shape, i, robot);
      map.add_sources(offset + source);
      map.add_signs(sign);
      symmetric &= input.scales[i] == input.scales[source];
    }
    if (!symmetric) problems->Add(Child(key, index), "left and right must have the same scale");
    ++index;
  }
  return map;
}

void CheckPayloads(const v1::Task& task, const RobotModel& robot, Problems* problems) {
  const double trunk_kg = robot.nominal->body_mass[robot.base];
  const auto check = [&](const std::string& key, double added_kg) {
    if (added_kg <= -trunk_kg) problems->Add(key, "the trunk weighs only ", trunk_kg, " kg");
  };
  check("randomization.trunk_added_mass_kg",
        std::min(task.randomization().trunk_added_mass_kg().min(),
                 TaskAt(task, {}).randomization().trunk_added_mass_kg().min()));
  for (const auto& [name, trial] : task.evaluation().trials()) {
    check(Child("evaluation.trials", name), trial.conditions().payload_kg());
  }
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Problem>> Problem::Create(v1::TaskBundle bundle,
                                                               Problems problems) {
  const v1::Task& task = bundle.task();
  const int joints = bundle.robot().joints_size();
  ABSL_ASSIGN_OR_RETURN(auto robot,
                        RobotModel::Build(bundle, task.physics(),
                                          Terrain::For(task.randomization().terrain(),
                                                       Stream::kEnvironment, task.seed()),
                                          &problems));
  ABSL_ASSIGN_OR_RETURN(auto test_robot,
                        RobotModel::Build(bundle, v1::Physics(), std::nullopt, &problems));
  CheckPayloads(task, *robot, &problems);
  const v1::Observation& observation = task.observation();
  auto actor = ResolveInputs(observation.actor(), "observation.actor", false, joints, &problems);
  auto critic = ResolveInputs(observation.critic(), "observation.critic", true, joints, &problems);
  *bundle.mutable_task()->mutable_reward() = Reward(task.reward(), &problems).Resolved();
  const v1::Episode& episode = task.episode();
  if (task.physics().collisions() == v1::COLLISIONS_SOLES && episode.fall_tilt_deg() == 180 &&
      episode.fall_height_fraction() == 0) {
    problems.Add("physics.collisions", "with `soles` the trunk touches nothing, so set ",
                 "episode.fall_tilt_deg or episode.fall_height_fraction");
  }

  v1::ProblemShape shape;
  *shape.mutable_frame_mirror() = MirrorOf(actor, "observation.actor", *robot, &problems);
  *shape.mutable_critic_mirror() = MirrorOf(critic, "observation.critic", *robot, &problems);
  ABSL_RETURN_IF_ERROR(problems.ToStatus());
  for (const JointSpec& joint : robot->joints) {
    shape.mutable_action_mirror()->add_sources(joint.mirror);
    shape.mutable_action_mirror()->add_signs(joint.mirror_sign);
  }
  for (const std::string& name : SortedKeys(task.reward().terms())) shape.add_reward_names(name);
  *shape.mutable_interface() = InterfaceOf(bundle, *robot, actor);
  ABSL_ASSIGN_OR_RETURN(ControlPath path, ControlPath::Create(shape.interface()));
  return std::make_shared<const Problem>(std::move(bundle), std::move(robot), std::move(test_robot),
                                         std::move(path), std::move(actor), std::move(critic),
                                         std::move(shape));
}

}  // namespace stride
