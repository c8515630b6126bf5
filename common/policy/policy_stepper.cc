#include "common/policy/policy_stepper.h"

#include <algorithm>

#include "common/base/numbers.h"
#include "common/lanes/rows.h"

namespace stride {

PolicyStepper::PolicyStepper(const ControlPath& path)
    : path_(path),
      noise_(path.frame_size()),
      frame_(path.frame_size()),
      actions_(path.joints()),
      targets_rad_(path.joints()),
      history_(kLanes * path.input_size()) {
  ExpressionCompiler compiler;
  BindSignals(sensors_, &compiler);
  size_t first = 0;
  for (const v1::PolicyInput& input : path.interface().inputs()) {
    const size_t size = input.scales_size();
    const ExpressionValue value{CompileInput(input, &compiler).value().nodes};
    compiler.Output(
        compiler.Builtin("(value + noise) * scale",
                         {{"value", value},
                          {"noise", compiler.Rows(std::span(noise_).subspan(first, size))},
                          {"scale", compiler.Constants(View(input.scales()))}}),
        std::span(frame_).subspan(first, size));
    first += size;
  }
  make_frame_ = compiler.TakeProgram();
  for (int lane = 0; lane < kLanes; ++lane) SetCommand(lane, {});
}

void PolicyStepper::BindSignals(const SensorBatch& sensors, ExpressionCompiler* compiler) const {
  const auto of_joints = [&](const auto& rows) {
    return compiler->Rows(std::span(rows).first(path_.joints()));
  };
  std::vector<double> rest_rad;
  for (const v1::PolicyJoint& joint : path_.interface().joints())
    rest_rad.push_back(joint.rest_rad());
  compiler->Bind("left", 0);
  compiler->Bind("right", 1);
  compiler->Bind("dt", path_.interface().control_dt_s());
  compiler->Bind("rest_pose", compiler->Constants(rest_rad));
  compiler->Bind("stance_height", path_.interface().stance().height_m());
  compiler->Bind("base_quat",
                 compiler->Builtin("q.yzwx", {{"q", compiler->Rows(sensors.world_from_base, 4)}}));
  compiler->Bind("base_ang_vel", sensors.angular_velocity_base_rad_s);
  compiler->Bind("base_lin_vel", sensors.linear_velocity_base_m_s);
  compiler->Bind("base_pos", sensors.position_world_m);
  compiler->Bind("com_base", sensors.com_base_m);
  compiler->Bind("soles_base", sensors.soles_base_m);
  compiler->Bind("joint_angle", of_joints(sensors.joint_positions_rad));
  compiler->Bind("joint_vel", of_joints(sensors.joint_velocities_rad_s));
  compiler->Bind("actions", of_joints(actions_));
  compiler->Bind("phase", phase_);
  compiler->Bind("command", velocity_command_);
  compiler->Bind("footstep_pos", footsteps_m_);
  compiler->Bind("footstep_heading", footstep_headings_rad_);
  compiler->Bind("footstep_lifts", footstep_lifts_);
  compiler->Bind("reference_com", reference_.com_m);
  compiler->Bind("reference_soles", reference_.soles_m);
  compiler->Bind("reference_angle", of_joints(reference_.joints_rad));
  compiler->Bind("reference_vel", of_joints(reference_.joints_rad_s));
  compiler->Define("yaw_of(q)", "atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y^2 + q.z^2))");
  compiler->Define("commanded_to_stand", "max(abs(command)) + max(footstep_lifts) == 0");
  compiler->Define("leg_phase", "list(phase, phase + if(phase < 0.5, 0.5, -0.5))");
  const v1::StandingClock standing = path_.interface().standing_clock();
  compiler->Define("clock_shown",
                   standing == v1::STANDING_CLOCK_ZERO ? "not commanded_to_stand" : "1");
  compiler->Define("clock_angle", standing == v1::STANDING_CLOCK_HALF_CYCLE
                                      ? "2 * pi * if(commanded_to_stand, 0.5, leg_phase)"
                                      : "2 * pi * leg_phase");
  compiler->Define("base_yaw", "yaw_of(base_quat)");
  // To the yaw frame, from the world's and from the base's.
  compiler->Define("to_yaw(v)", "yawed(v, -base_yaw)");
  compiler->Define("level(v)", "to_yaw(rotate(base_quat, v))");
  for (const InputKind& kind : InputKinds()) {
    if (!kind.expression.empty()) compiler->Define(kind.name, kind.expression);
  }
}

void PolicyStepper::Reset(int lane, double phase) {
  for (Lanes& action : actions_) action[lane] = 0;
  started_ &= ~OnlyLane(lane);
  SetPhase(lane, phase);
}

void PolicyStepper::SetCommand(int lane, const Command& command) {
  commands_[lane] = command;
  phase_steps_[lane] = path_.interface().control_dt_s() / path_.PeriodS(command);
  SetLane(velocity_command_, lane, Vector3{command.vx_m_s, command.vy_m_s, command.yaw_rate_rad_s});
  for (int i = 0; const Footstep& step : command.footsteps) {
    SetLane(footsteps_m_[i], lane, step.position_m);
    footstep_headings_rad_[i][lane] = step.heading_rad;
    footstep_lifts_[i++][lane] = step.lifts;
  }
  SetPhase(lane, phases_[lane]);
}

void PolicyStepper::SetPhase(int lane, double phase) {
  phase_[lane] = phases_[lane] = phase;
  if (path_.interface().has_reference())
    reference_.Sample(lane, path_.interface(), commands_[lane], phase);
}

std::span<const Lanes> PolicyStepper::MakeFrame() {
  make_frame_.Run();
  return frame_;
}

std::span<float> PolicyStepper::History(int lane) {
  return Row(std::span(history_), lane, path_.input_size());
}

std::span<const float> PolicyStepper::history(int lane) const {
  return Row(std::span(history_), lane, path_.input_size());
}

void PolicyStepper::Observe(LaneMask lanes) {
  const int size = path_.frame_size();
  for (const int lane : EachLane(lanes)) {
    const std::span<float> frames = History(lane), newest = frames.last(size);
    std::shift_left(frames.begin(), frames.end(), size);
    CopyLane(frame_, lane, newest.data());
    for (float* older = frames.data(); !HasLane(started_, lane) && older < newest.data();
         older += size)
      std::ranges::copy(newest, older);
  }
  started_ |= lanes;
}

std::span<const float> PolicyStepper::Infer(const Network& network, int lanes) {
  return network.Run(std::span(history_).first(lanes * path_.input_size()), &scratch_);
}

void PolicyStepper::Act(std::span<const float> actions) {
  const v1::PolicyInterface& interface = path_.interface();
  for (int lane = 0; std::cmp_less(lane * actions_.size(), actions.size()); ++lane) {
    SetAction(lane, Row(actions, lane, actions_.size()));
    const double phase = phases_[lane] + phase_steps_[lane];
    SetPhase(lane, phase - static_cast<int>(phase));
  }
  const auto clip = static_cast<float>(interface.action_clip());
  for (int j = 0; const v1::PolicyJoint& joint : interface.joints()) {
    actions_[j] = Clamped(actions_[j], -clip, clip);
    const Lanes target_rad = actions_[j] * path_.ActionScaleRad(j) + joint.rest_rad();
    targets_rad_[j++] = interface.clamp_targets()
                            ? Clamped(target_rad, joint.min_rad(), joint.max_rad())
                            : target_rad;
  }
}

JointValues PolicyStepper::TargetsOf(int lane) const {
  JointValues targets_rad{};
  for (int j = 0; const Lanes& target_rad : targets_rad_) targets_rad[j++] = target_rad[lane];
  return targets_rad;
}

void PolicyStepper::Transfer(LaneArchive& archive) {
  const int lane = archive.lane();
  Command& command = commands_[lane];
  archive.Value(command.vx_m_s, command.vy_m_s, command.yaw_rate_rad_s, phases_[lane]);
  archive.Values(History(lane));
  archive.Rows(actions_);
  if (!archive.loading()) return;
  const bool sane = AllSane(std::array{command.vx_m_s, command.vy_m_s}) && phases_[lane] >= 0 &&
                    phases_[lane] < 1;
  archive.Require(sane);
  if (sane) SetCommand(lane, command);
  started_ |= OnlyLane(lane);
}

void PolicyStepper::Save(int lane, v1::ControlMemory* memory) const {
  Assign(memory->mutable_history(), history(lane));
  CopyLane(actions_, lane, Sized(memory->mutable_previous_action(), actions_.size()).data());
  memory->set_phase(phases_[lane]);
  memory->set_started(HasLane(started_, lane));
}

void PolicyStepper::Load(int lane, const v1::ControlMemory& memory) {
  Reset(lane, memory.phase());
  std::ranges::copy(memory.history(), History(lane).begin());
  SetAction(lane, View(memory.previous_action()));
  if (memory.started()) started_ |= OnlyLane(lane);
}

}  // namespace stride
