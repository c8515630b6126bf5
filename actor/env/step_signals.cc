#include "actor/env/step_signals.h"

#include "actor/env/task_inputs.h"
#include "common/task/diagnostics.h"
#include "common/task/task.h"

namespace stride {

namespace {

// Long enough to smooth the sway within a gait cycle.
constexpr double kMeanVelocityTimeS = 0.4;

constexpr std::pair<std::string_view, std::string_view> kDerivedSignals[] = {
    {"base_lin_vel_yaw", "to_yaw(base_lin_vel_world)"},
    {"planar_command", "norm(command.xy)"},
    {"velocity_error(v)", "sum((command.xy - v.xy)^2)"},
    {"upright", "clamp(-projected_gravity.z, 0, 0.7) / 0.7"},
    {"joint_target", "rest_pose + action_scale * actions"},
    {"foot_pos", "base_pos + foot_from_base"},
    {"foot_up", "above_foot - foot_from_base"},
    {"torso_up", "torso_probes[1] - torso_probes[0]"},
    {"total_power", "step_work / dt"},
    {"time", "age_steps * dt"},
    {"time_since_hit", "min((age_steps - hit_age_steps) * dt, 100)"},
    {"time_to_hit", "min(steps_to_hit * dt, 100)"},
    {"time_to_command", "steps_to_command * dt"},
    {"knee_pos", "base_pos + knee_from_base"},
    {"foot_yaw", "atan2((ahead_of_foot - foot_from_base).y, (ahead_of_foot - foot_from_base).x)"},
    {"foot_loaded", "dot(foot_force, foot_force) > contact_force^2"},
    // From 0 to 1 through the swing, and negative before it.
    {"swing_share", "(leg_phase - stance_fraction) / (1 - stance_fraction)"},
    // A footstep that does not lift leaves both feet down.
    {"clock_stance", "has_footsteps and not footstep_lifts[0] or leg_phase < stance_fraction"},
    {"in_swing", "not (clock_stance or commanded_to_stand)"},
    {"sole_error", "norm(sole_pos - sole_target)"},
    {"added_mass", "(payload_factor - 1) * payload_link_mass"},
};

void BindLinks(const Simulation& simulation, ExpressionCompiler* compiler) {
  for (const auto& [function, text] : {std::pair{"link_pos", "base_pos + origin"},
                                       {"link_ahead", "ahead - origin"},
                                       {"link_up", "above - origin"}}) {
    compiler->DefineLookup(
        function,
        [&simulation, text](ExpressionCompiler* in,
                            const std::string& link) -> absl::StatusOr<ExpressionValue> {
          const RobotModel& robot = simulation.robot();
          const auto first = robot.link_probes.find(link);
          if (first == robot.link_probes.end())
            return Invalid(Unknown("link", link, robot.LinkNames()));
          const auto probe = [&](int i) {
            return in->Rows(simulation.physics().measured.probes_m[first->second + i], 3);
          };
          return in->Compile(text,
                             {{"origin", probe(0)}, {"ahead", probe(1)}, {"above", probe(2)}});
        });
  }
}

void BindSimulation(const Simulation& simulation, ExpressionCompiler* compiler) {
  const RobotModel& robot = simulation.robot();
  const auto& [parameters, motion, loads, measured] = simulation.physics();
  const auto probes = [&](int first) {
    return compiler->Builtin("list(a, b)",
                             {{"a", compiler->Rows(measured.probes_m[first], 3)},
                              {"b", compiler->Rows(measured.probes_m[first + 1], 3)}});
  };
  compiler->Bind("base_lin_vel_world", motion.velocity_world_m_s);
  compiler->Bind("base_height", simulation.heights().base_m);
  compiler->Bind("rest_height", robot.rest_height_m);
  compiler->Bind("joint_torque", compiler->Rows(std::span(loads.torques_nm).first(robot.driven)));
  compiler->Bind("foot_from_base", probes(Probe::kFoot));
  compiler->Bind("ahead_of_foot", probes(Probe::kAheadOfFoot));
  compiler->Bind("above_foot", probes(Probe::kAboveFoot));
  compiler->Bind("torso_probes", probes(Probe::kTorso));
  compiler->Bind("step_work", simulation.actuators().work_j());
  compiler->Bind("foot_slip_power", measured.foot_slips_w);
  compiler->Bind("knee_from_base", probes(Probe::kKnee));
  compiler->Bind("sole_pos", simulation.soles_world_m());
  compiler->Bind("foot_vel", measured.foot_velocities_world_m_s);
  compiler->Bind("foot_force", measured.foot_forces_world_n);
  compiler->Bind("contact_force", kContactForceN);
  compiler->Bind("foot_frame_height", simulation.heights().feet_m);
  compiler->Bind("feet_height", simulation.heights().clearances_m);
  compiler->Bind("weight", simulation.weight_n());
  compiler->Bind("friction", parameters.ground_friction);
  compiler->Bind("payload_factor", parameters.mass_factors[robot.payload]);
  compiler->Bind("payload_link_mass", robot.nominal->body_mass[robot.payload]);
  compiler->Bind("actuation_delay", simulation.actuators().delay_s());
  compiler->Bind("sensor_delay", simulation.sensors().delay_s());
}

}  // namespace

void StepSignals::Reset(int lane) {
  for (auto* rows : {&air_s, &contact_s, &was_in_contact, &landed_after_s})
    SetLane(*rows, lane, Vector3{});
  for (auto* rows : {&previous_actions, &older_actions, &previous_speeds_rad_s})
    SetLane(*rows, lane, JointValues{});
  for (auto* rows : {&mean_velocity, &punch_world_n}) SetLane(*rows, lane, Vector3{});
  penalized_links[lane] = fell[lane] = age_steps[lane] = 0;
  hit_age_steps[lane] = -1e6;
}

void StepSignals::Remember(const PolicyStepper& stepper, const Simulation& simulation) {
  std::ranges::copy(previous_actions, older_actions.begin());
  std::ranges::copy(stepper.actions(), previous_actions.begin());
  std::copy_n(simulation.physics().motion.joints_rad_s.begin(), previous_speeds_rad_s.size(),
              previous_speeds_rad_s.begin());
}

void StepSignals::Update(const Simulation& simulation) {
  const auto& [parameters, motion, loads, measured] = simulation.physics();
  const double dt_s = 1 / simulation.robot().control.rate_hz();
  const auto is_above = [](const Lanes& values, float limit) {
    return Lanes::Map([&](float value) { return value > limit ? 1.0F : 0.0F; }, values);
  };
  for (int f = 0; f < 2; ++f) {
    const Lanes in_contact = is_above(measured.foot_forces_world_n[f][2], kContactForceN);
    // One step of lost contact is a bounce, not a swing.
    const Lanes down = is_above(in_contact + was_in_contact[f], 0), flown_s = air_s[f] + dt_s;
    landed_after_s[f] = down * is_above(air_s[f], 0) * flown_s;
    air_s[f] = flown_s - down * flown_s;
    contact_s[f] = down * (contact_s[f] + dt_s);
    was_in_contact[f] = in_contact;
  }
  const auto& [w, x, y, z] = motion.world_from_base;
  const Lanes ahead_x = w * w + x * x - y * y - z * z, ahead_y = (w * z + x * y) * 2;
  const Lanes unit = Lanes::Map([](float square) { return 1 / std::sqrt(square + 1e-12F); },
                                ahead_x * ahead_x + ahead_y * ahead_y);
  const Lanes3& velocity = motion.velocity_world_m_s;
  const Lanes3 now{(ahead_x * velocity[0] + ahead_y * velocity[1]) * unit,
                   (ahead_x * velocity[1] - ahead_y * velocity[0]) * unit,
                   Unrotated<Lanes>({w * -1, x, y, z}, motion.spin_base_rad_s)[2]};
  for (int i = 0; i < 3; ++i)
    mean_velocity[i] = mean_velocity[i] + (now[i] - mean_velocity[i]) * (dt_s / kMeanVelocityTimeS);
  age_steps = age_steps + 1;
  Lanes punched;
  for (int lane = 0; lane < kLanes; ++lane) punched[lane] = loads.forced_body[lane] != 0;
  for (int i = 0; i < 3; ++i) punch_world_n[i] = punched * loads.force_world_n[i];
  for (int lane = 0; const Touches& touches : measured.touches)
    penalized_links[lane++] =
        touches.penalized.any() ? static_cast<float>(touches.penalized.count()) : 0;
}

void StepSignals::SetTargets(int lane, const FootTargets& targets) {
  for (int f = 0; f < 2; ++f) SetLane(sole_targets_m[f], lane, targets.soles_m[f]);
  SetLane(heading_targets_rad, lane, targets.headings_rad);
  moving_foot[lane] = static_cast<float>(targets.moving_foot);
}

void BindJointConstants(const RobotModel& robot, const ControlPath& path,
                        ExpressionCompiler* compiler) {
  const auto constants = [&robot](ExpressionCompiler* in, const auto& of_joint) {
    std::vector<double> values;
    for (const JointSpec& joint : robot.driven_joints())
      values.push_back(std::invoke(of_joint, joint));
    return in->Constants(values);
  };
  const auto bind = [&](const std::string& name, const auto& of_joint) {
    compiler->Bind(name, constants(compiler, of_joint));
  };
  bind("joint_min", &JointSpec::min_rad);
  bind("joint_max", &JointSpec::max_rad);
  bind("joint_kp", &JointSpec::kp);
  bind("torque_limit", &JointSpec::torque_limit_nm);
  bind("mirror_sign", &JointSpec::mirror_sign);
  bind("axis_sign", &JointSpec::axis_sign);
  bind("flex_share", &JointSpec::FlexShare);
  bind("action_scale",
       [&](const JointSpec& joint) { return path.ActionScaleRad(&joint - robot.joints.data()); });
  bind("all_joints", [](const JointSpec&) { return true; });
  bind("left_joints", [](const JointSpec& joint) { return joint.side == v1::SIDE_LEFT; });
  bind("right_joints", [](const JointSpec& joint) { return joint.side == v1::SIDE_RIGHT; });
  for (const std::string& choice : RolesAndGroups()) bind(choice, std::bind_front(Covers, choice));
  compiler->DefineLookup(
      "joints",
      [&robot, constants](ExpressionCompiler* in,
                          const std::string& choice) -> absl::StatusOr<ExpressionValue> {
        const auto covered = std::bind_front(Covers, choice);
        if (std::ranges::none_of(robot.driven_joints(), covered))
          return Invalid(Quoted(choice), " covers none of the driven joints, which are ",
                         absl::StrJoin(NamesOf(robot.driven_joints()), ", "));
        return constants(in, covered);
      });
}

ExpressionCompiler BindStepSignals(const v1::Task& task, const ControlPath& path,
                                   const PolicyStepper& stepper, const Simulation& simulation,
                                   const StepSignals& signals) {
  ExpressionCompiler compiler;
  stepper.BindSignals(simulation.exact(), &compiler);
  BindJointConstants(simulation.robot(), path, &compiler);
  BindSimulation(simulation, &compiler);
  BindLinks(simulation, &compiler);
  const ExpressionValue angles = compiler.Builtin("joint_angle");
  ExpressionValue mirrored;
  for (const JointSpec& joint : simulation.robot().driven_joints())
    mirrored.nodes.push_back(angles.nodes[joint.mirror]);
  compiler.Bind("mirror_angle", mirrored);
  compiler.Bind("stance_fraction", task.gait().stance_fraction());
  compiler.Bind("has_footsteps", HasFootsteps(task));
  compiler.Bind("previous_actions", compiler.Rows(signals.previous_actions));
  compiler.Bind("older_actions", compiler.Rows(signals.older_actions));
  compiler.Bind("age_steps", signals.age_steps);
  compiler.Bind("hit_age_steps", signals.hit_age_steps);
  compiler.Bind("steps_to_hit", signals.steps_to_hit);
  compiler.Bind("steps_to_command", signals.steps_to_command);
  compiler.Bind("punch_force", signals.punch_world_n);
  compiler.Bind("previous_joint_vel", compiler.Rows(signals.previous_speeds_rad_s));
  compiler.Bind("air_time", signals.air_s);
  compiler.Bind("contact_time", signals.contact_s);
  compiler.Bind("landed_after", signals.landed_after_s);
  compiler.Bind("mean_velocity", signals.mean_velocity);
  compiler.Bind("penalized_contacts", signals.penalized_links);
  compiler.Bind("fell", signals.fell);
  compiler.Bind("sole_target", signals.sole_targets_m);
  compiler.Bind("heading_target", signals.heading_targets_rad);
  compiler.Bind("moving_foot", signals.moving_foot);
  for (const auto& [head, text] : kDerivedSignals) compiler.Define(head, text);
  for (const InputKind& kind : PrivilegedKinds()) {
    if (!kind.expression.empty()) compiler.Define(kind.name, kind.expression);
  }
  return compiler;
}

}  // namespace stride
