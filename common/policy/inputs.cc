#include "common/policy/inputs.h"

#include "common/base/numbers.h"

namespace stride {

namespace {

// Over the signals that PolicyStepper::BindSignals names.
constexpr InputKind kInputs[] = {
    {"base_lin_vel", kVectorInput, "", Estimate::kVelocity},
    {"base_ang_vel", kSpinInput},
    {"base_lin_vel_world", kVectorInput, "rotate(base_quat, base_lin_vel)", Estimate::kVelocity},
    {"base_ang_vel_world", kSpinInput, "rotate(base_quat, base_ang_vel)"},
    {"projected_gravity", kVectorInput, "rotate(base_quat * vec(1, 1, 1, -1), vec(0, 0, -1))"},
    {"command", kCommandInput},
    {"joint_pos", kJointsInput, "joint_angle - rest_pose"},
    {"joint_vel", kJointsInput},
    {"actions", kJointsInput},
    // The mirror image is half a cycle on.
    {"gait_phase", {"--"}, "vec(clock_sin[left], clock_cos[left])"},
    {"clock_sin", kFeetInput, "clock_shown * sin(clock_angle)"},
    {"clock_cos", kFeetInput, "clock_shown * cos(clock_angle)"},
    {"roll_pitch",
     {"-+"},
     "vec(atan2(-projected_gravity.y, -projected_gravity.z), asin(clamp(projected_gravity.x, -1, "
     "1)))"},
    // A foot that stays has zeros, so that a standing robot does not depend on a position estimate
    // that drifts.
    {"footsteps",
     {"+-+-+-+-"},
     "if(footstep_lifts, vec(to_yaw(footstep_pos - base_pos) + vec(0, 0, stance_height), "
     "wrap(footstep_heading - base_yaw)), 0)",
     Estimate::kPosition},
    {"footstep_lifts", {"++"}},
    {"com_error", kVectorInput,
     "level(com_base - (soles_base[left] + soles_base[right]) / 2) - reference_com",
     Estimate::kBodyPoints, true},
    {"feet_error", kFeetVectorsInput, "level(soles_base) - reference_soles", Estimate::kBodyPoints,
     true},
    {"joint_pos_error", kJointsInput, "joint_angle - reference_angle", Estimate::kNone, true},
    {"joint_vel_error", kJointsInput, "joint_vel - reference_vel", Estimate::kNone, true},
};

}  // namespace

std::span<const InputKind> InputKinds() { return kInputs; }

absl::StatusOr<ExpressionValue> CompileInput(const v1::PolicyInput& input,
                                             ExpressionCompiler* compiler) {
  ExpressionCompiler::Names constants;
  for (const v1::NamedNumbers& constant : input.constants()) {
    if (constant.values_size() > kMaxJoints) return Invalid("a constant has too many numbers");
    constants[constant.name()] = compiler->Constants(View(constant.values()));
  }
  return compiler->Compile(input.expr().empty() ? input.name() : input.expr(), constants);
}

}  // namespace stride
