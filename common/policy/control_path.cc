#include "common/policy/control_path.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>
#include <utility>

#include "absl/strings/escaping.h"
#include "common/base/numbers.h"
#include "common/policy/imu_mounting.h"
#include "common/policy/policy_stepper.h"
#include "common/policy/reference.h"

namespace stride {
namespace {

constexpr int kMaxHistory = 100, kMaxInputs = 256;

bool Between(double value, double min, double max) { return value >= min && value <= max; }

absl::Status CheckJoints(const v1::PolicyInterface& interface) {
  if (interface.joints().empty() ||
      interface.joints_size() + interface.frozen_joints_size() > kMaxJoints) {
    return Invalid("a policy needs 1 to ", kMaxJoints, " joints");
  }
  std::set<std::string_view> names;
  for (const auto* group : {&interface.joints(), &interface.frozen_joints()}) {
    for (const v1::PolicyJoint& joint : *group) {
      const std::string name = absl::Utf8SafeCEscape(joint.name());
      if (name.empty() || !names.insert(joint.name()).second) {
        return Invalid("joint name '", name, "' is empty or repeated");
      }
      if (!Between(joint.kp(), 0, 1e5) || !Between(joint.kd(), 0, 1e4) ||
          !Between(joint.torque_limit_nm(), 1e-6, 1e5) ||
          (joint.has_action_scale_rad() && !Between(joint.action_scale_rad(), 1e-3, 10)) ||
          (joint.has_speed_limit_rad_s() && !Between(joint.speed_limit_rad_s(), 1e-3, 1e4)) ||
          !Between(joint.lower_stop_rad(), -1e3, joint.upper_stop_rad()) ||
          !Between(joint.upper_stop_rad(), -1e3, 1e3) ||
          !Between(joint.min_rad(), -1e3, joint.rest_rad()) ||
          !Between(joint.max_rad(), joint.rest_rad(), 1e3)) {
        return Invalid("joint '", name, "' has impossible gains or limits");
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ControlPath> ControlPath::Create(v1::PolicyInterface interface) {
  ABSL_RETURN_IF_ERROR(CheckJoints(interface));
  ABSL_RETURN_IF_ERROR(ImuMounting::Check(interface));
  if (!Between(interface.history(), 1, kMaxHistory) || interface.inputs().empty() ||
      interface.inputs_size() > kMaxInputs || !Between(interface.control_dt_s(), 1e-3, 0.2) ||
      !Between(interface.action_scale_rad(), 1e-3, 10) ||
      !Between(interface.action_clip(), 0.1, 100) || !Between(interface.period_base_s(), 0.1, 10) ||
      !Between(interface.period_span_s(), 0, 10) ||
      !Between(interface.period_decay_m_s(), 1e-3, 10)) {
    return Invalid("impossible history, inputs, rate, action scale or gait period");
  }
  const v1::Stance& stance = interface.stance();
  if (!AllWithin(std::array{stance.forward_m(), stance.half_width_m(), stance.height_m()}, 100))
    return Invalid("impossible stance");
  ABSL_RETURN_IF_ERROR(CheckReference(interface));
  ControlPath bare, path;
  bare.interface_ = path.interface_ = std::move(interface);
  bare.interface_.clear_inputs();
  const auto stepper = std::make_unique<PolicyStepper>(bare);
  for (const v1::PolicyInput& input : path.interface_.inputs())
    ABSL_RETURN_IF_ERROR(At(absl::StrCat("input '", absl::Utf8SafeCEscape(input.name()), "'"),
                            path.AddInput(input, *stepper)));
  return path;
}

absl::Status ControlPath::AddInput(const v1::PolicyInput& input, const PolicyStepper& bare) {
  if (input.expr().empty() && FindByName(InputKinds(), input.name()) == nullptr)
    return Invalid("unknown input");
  ExpressionCompiler compiler;
  bare.BindSignals(bare.sensors(), &compiler);
  compiler.TakeUsedNames();
  ABSL_ASSIGN_OR_RETURN(const ExpressionValue value, CompileInput(input, &compiler));
  if (value.nodes.empty() || std::cmp_not_equal(input.scales_size(), value.nodes.size()) ||
      !AllSane(input.scales()))
    return Invalid("it has wrong scales");
  for (const std::string& name : compiler.TakeUsedNames()) {
    if (name == "base_lin_vel") needs_.insert(Estimate::kVelocity);
    if (name == "base_pos") needs_.insert(Estimate::kPosition);
    if (name == "com_base" || name == "soles_base") needs_.insert(Estimate::kBodyPoints);
    // Only footsteps say where in the world a robot is meant to be.
    if ((name == "base_pos" || name == "footstep_pos" || name == "footstep_heading") &&
        !interface_.has_stance())
      return Invalid("it needs footsteps");
    if (name.starts_with("reference_") && !interface_.has_reference())
      return Invalid("it needs a reference");
  }
  frame_size_ += input.scales_size();
  return absl::OkStatus();
}

std::string_view ControlPath::MissingEstimate(const SensorFrame& sensors) const {
  if (!sensors.linear_velocity_base_m_s && Needs(Estimate::kVelocity)) return "linear_velocity_m_s";
  if (!sensors.position_world_m && Needs(Estimate::kPosition)) return "position_world_m";
  return !sensors.body_points && Needs(Estimate::kBodyPoints)
             ? "com_base_m and the soles' positions"
             : "";
}

Command FromProto(const v1::Command& command) {
  Command result{command.vx_m_s(), command.vy_m_s(), command.yaw_rate_rad_s()};
  for (int i = 0; i < std::min(command.footsteps_size(), 2); ++i) {
    const v1::FootstepTarget& step = command.footsteps(i);
    result.footsteps[i] = {{step.x_m(), step.y_m(), step.z_m()}, step.heading_rad(), step.lifts()};
  }
  return result;
}

void ToProto(const Command& command, v1::Command* out) {
  out->set_vx_m_s(command.vx_m_s);
  out->set_vy_m_s(command.vy_m_s);
  out->set_yaw_rate_rad_s(command.yaw_rate_rad_s);
  out->clear_footsteps();
  if (!command.HasFootsteps()) return;
  for (const Footstep& step : command.footsteps) {
    v1::FootstepTarget* target = out->add_footsteps();
    target->set_x_m(step.position_m[0]);
    target->set_y_m(step.position_m[1]);
    target->set_z_m(step.position_m[2]);
    target->set_heading_rad(step.heading_rad);
    target->set_lifts(step.lifts);
  }
}

}  // namespace stride
