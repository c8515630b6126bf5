#include "deploy/controller.h"

#include <algorithm>
#include <cmath>

#include "common/clock.h"
#include "common/policy/trained_ranges.h"
#include "deploy/chirp.h"
#include "deploy/safety.h"

namespace stride {

namespace {

// Keeps rounding in the caller's clock from putting a policy step off by a whole call.
constexpr double kSlackS = 1e-6;
// A request from before the very first step may be this old.
constexpr double kFirstRequestS = 5;
// A policy that does not come to a stand in this time is not waited for.
constexpr double kLongestStopS = 5, kBackToHoldingS = 0.5;
constexpr double kPassiveRecordEveryS = 0.02;

}  // namespace

Controller::Controller(Hardware* hardware, ControllerOptions options, FlightRecorder* recorder)
    : hardware_(hardware),
      options_(std::move(options)),
      recorder_(recorder),
      joint_names_(hardware->JointNames()),
      base_from_imu_(hardware->BaseFromImu().Normalized()) {
  if (recorder_ != nullptr) recorder_->NameJoints(joint_names_);
}

absl::Status Controller::SetPolicy(PolicySource source) {
  ABSL_RETURN_IF_ERROR(hardware_->CheckPolicy(source.interface));
  ABSL_ASSIGN_OR_RETURN(auto bound, BoundPolicy::Create(std::move(source), joint_names_, options_));
  const std::scoped_lock lock(callers_);
  armable_ = CheckStands(bound->trained());
  bound_policies_.draft() = std::move(bound);
  bound_policies_.Publish();
  return absl::OkStatus();
}

void Controller::Post(Request request) {
  requested_s_ = SteadySeconds();
  int pending = requests_;
  while (
      !requests_.compare_exchange_weak(pending, (pending & kStopBit) | static_cast<int>(request))) {
  }
}

absl::Status Controller::Arm() {
  const std::scoped_lock lock(callers_);
  if (armable_.ok()) Post(Request::kArm);
  return armable_;
}

absl::Status Controller::Run() {
  if (state_ != State::kHolding)
    return absl::FailedPreconditionError(
        "the robot runs only from holding: arm it, and wait for the ramp to end");
  Post(Request::kRun);
  return absl::OkStatus();
}

void Controller::SetVelocity(const Command& command) {
  if (!AllSane(std::array{command.vx_m_s, command.vy_m_s, command.yaw_rate_rad_s})) return;
  const std::scoped_lock lock(callers_);
  velocity_.Send(command);
}

void Controller::MoveHeldJoints(const HeldGoals& goals) {
  const std::scoped_lock lock(callers_);
  held_joints_.Send(goals);
}

std::string_view Controller::fault_joint() const {
  const int joint = alarm_.load().joint;
  return joint < 0 ? "" : std::string_view(joint_names_[joint]);
}

std::string_view Controller::policy_sha256() const {
  return bound_ == nullptr ? ""
                           : std::string_view(bound_->sha256().data(), bound_->sha256().size());
}

void Controller::Step(double given_s) {
  const double now_s = std::isfinite(given_s) ? given_s : last_step_s_;
  const bool on_time =
      now_s == given_s &&
      (!stepped_ || (now_s >= last_step_s_ && now_s - last_step_s_ <= options_.max_step_gap_s));
  // Read before the policy is fetched, so that an Arm finds the policy that was set before it.
  const int requests = requests_.exchange(0);
  const bool stop = (requests & kStopBit) != 0;
  const bool fresh = on_time && (stepped_ || SteadySeconds() - requested_s_ <= kFirstRequestS);
  const Request request = stop ? Request::kNone : static_cast<Request>(requests);
  const State before = state_;
  const Fault fault_before = fault();
  const bool arms_again = before == State::kHolding && request == Request::kArm && fresh;
  if ((!IsStiff(before) || arms_again) && bound_policies_.Fetch()) {
    bound_ = bound_policies_.latest().get();
    // Its rest pose may be another.
    if (arms_again) BeginRamp(now_s, options_.ramp_s);
    if (arms_again) alarm_ = Alarm();
  }
  velocity_.Receive(now_s, on_time);

  Alarm found = Sense(now_s);
  const bool joints_are_sound = has_readings_ && bound_ != nullptr && monitor_.joints_are_sound();
  if (!on_time || (!fresh && request != Request::kNone)) found = {Fault::kMissedDeadline};
  Transition(request, found, now_s);
  // The fault that came first is the one to know of.
  if (stop && (state_ != State::kDamping || fault() == Fault::kNone)) Damp({Fault::kOperatorStop});
  answered_ = false;
  if (RunsPolicy(state_)) RunPolicy(now_s);
  if (RunsPolicy(state_)) {
    held_joints_.Follow(bound_->joints(), bound_->trained().held_reach_rad(),
                        options_.max_held_speed_rad_s * (now_s - last_step_s_), &targets_rad_);
  } else {
    navigator_.Reset();
    held_joints_.Forget();
  }
  Drive(now_s, joints_are_sound);
  Record(now_s, state_ != before || fault() != fault_before);
  last_step_s_ = now_s;
  stepped_ = true;

  if (bound_ == nullptr || RunsPolicy(state_) || (on_time && now_s < next_period_s_)) return;
  next_period_s_ = now_s + bound_->path().interface().control_dt_s() - kSlackS;
  bound_->KeepWarm();
}

Alarm Controller::Sense(double now_s) {
  readings_ = {};
  has_readings_ = hardware_->Read(&readings_);
  if (!has_readings_) return {Fault::kStaleSensors};
  SensorFrame& sensors = readings_.sensors;
  const SensorFrame measured = sensors;
  ImuMounting::Motion imu = bound_ != nullptr ? bound_->imu().At(sensors) : ImuMounting::Motion();
  imu.base_from_imu = imu.base_from_imu * base_from_imu_;
  imu.ToBase(&sensors);
  if (auto& force_m_s2 = readings_.specific_force_m_s2)
    force_m_s2 = imu.base_from_imu.BodyToWorld(*force_m_s2);
  if (bound_ == nullptr) return {};
  // In a dry run no motor answers, which is neither a stall nor a frozen encoder.
  static constexpr MotorCommands kNothing;
  const Alarm alarm =
      monitor_.Check(readings_, now_s, bound_->joints(), options_.dry_run ? kNothing : asked_,
                     RunsPolicy(state_), &measured);
  return alarm || bound_->path().MissingEstimate(sensors).empty() ? alarm
                                                                  : Alarm{Fault::kMissingEstimate};
}

void Controller::Transition(Request request, Alarm found, double now_s) {
  if (IsStiff(state_) && found) return Damp(found);
  switch (state_.load()) {
    case State::kDamping:
      if (request == Request::kRelax && found.fault != Fault::kMissedDeadline)
        state_ = State::kPassive;
      [[fallthrough]];
    case State::kPassive:
      if (request == Request::kArm) TryToArm(found, now_s);
      return;
    case State::kRamping:
      if (ramp_.IsDone(now_s)) state_ = State::kHolding;
      return;
    case State::kHolding:
      if (request == Request::kRun) TryToRun(now_s);
      if (request != Request::kExcite) return;
      alarm_ = WhyNotToStart(now_s);
      if (fault() == Fault::kNone) state_ = State::kExciting;
      exciting_since_s_ = now_s;
      return;
    case State::kExciting:
      if (request == Request::kHold) return BeginRamp(now_s, kBackToHoldingS);
      if (now_s - exciting_since_s_ >= kChirpS) state_ = State::kHolding;
      return;
    case State::kRunning:
      if (monitor_.caution()) alarm_ = monitor_.caution();
      if (request != Request::kHold) return;
      state_ = State::kStopping;
      stopping_since_s_ = now_s;
      return;
    case State::kStopping:
      if ((command_.IsZero() && !navigator_.busy() && monitor_.IsStill(now_s)) ||
          now_s - stopping_since_s_ > kLongestStopS)
        BeginRamp(now_s, kBackToHoldingS);
  }
}

void Controller::TryToArm(Alarm found, double now_s) {
  if (!found) found = monitor_.caution();
  if (!found && TiltRad(readings_.sensors.world_from_base) > options_.max_arming_tilt_rad)
    found = {Fault::kTilt};
  alarm_ = bound_->trained().stands() ? found : Alarm{Fault::kPolicyCannotStand};
  if (fault() == Fault::kNone) BeginRamp(now_s, options_.ramp_s);
}

void Controller::BeginRamp(double now_s, double least_s) {
  const bool limp = !IsStiff(state_);
  ramp_.Begin(limp ? readings_.sensors.joint_positions_rad : targets_rad_, bound_->joints(), now_s,
              least_s, limp);
  state_ = State::kRamping;
}

Alarm Controller::WhyNotToStart(double now_s) const {
  const SensorFrame& sensors = readings_.sensors;
  Alarm refusal = monitor_.caution();
  if (!monitor_.IsStill(now_s)) refusal = {Fault::kNotStill};
  if (TiltRad(sensors.world_from_base) > options_.max_starting_tilt_rad) refusal = {Fault::kTilt};
  for (int h = 0; const BoundJoint& joint : bound_->joints()) {
    if (!options_.dry_run && std::abs(sensors.joint_positions_rad[h] - joint.spec->rest_rad()) >
                                 options_.max_pose_error_rad)
      refusal = {Fault::kNotAtPose, h};
    ++h;
  }
  if (!bound_->trained().stands()) refusal = {Fault::kPolicyCannotStand};
  if (bound_policies_.fresh()) refusal = {Fault::kPolicyReplaced};
  return refusal;
}

void Controller::TryToRun(double now_s) {
  alarm_ = WhyNotToStart(now_s);
  if (fault() != Fault::kNone) return;
  state_ = State::kRunning;
  next_period_s_ = now_s;
  policy_step_.index = -1;
  waiting_ = false;
  velocity_.Restart();
  start_frame_ = {bound_->path(), readings_.sensors};
}

void Controller::Damp(Alarm alarm) {
  alarm_ = alarm;
  state_ = State::kDamping;
}

void Controller::RunPolicy(double now_s) {
  const v1::PolicyInterface& interface = bound_->path().interface();
  const double period_s = interface.control_dt_s();
  const bool due = now_s + kSlackS >= next_period_s_;
  if (waiting_) {
    TakeAnswer(due || now_s + kSlackS - policy_step_.time_s >= ReplyWaitS(options_, interface));
    // The log has room for one policy step with each call.
    if (due && answered_) Record(now_s, true);
    answered_ &= !due;
  }
  if (!due || !RunsPolicy(state_)) return;
  // A whole period behind, history and clock would no longer mean what they did in training.
  if (now_s - next_period_s_ > period_s) return Damp({Fault::kMissedDeadline});
  next_period_s_ += period_s;
  SensorFrame sensors = bound_->InPolicyOrder(readings_.sensors);
  const bool restart = policy_step_.index < 0,
             stand = state_ == State::kStopping || monitor_.caution();
  if (interface.has_stance()) {
    const v1::StepLimits& limits = bound_->trained().steps();
    if (stand) navigator_.Halt();
    command_ = navigator_.Step(sensors, restart ? 0 : bound_->phase(), interface.stance(), limits);
    if (!IsNearFootsteps(command_, sensors.position_world_m.value_or(Vector3{}), interface.stance(),
                         limits))
      return Damp({Fault::kOffPlan});
  } else {
    command_ = velocity_.Next(now_s, period_s, bound_->trained(), stand);
  }
  Command command = command_;
  start_frame_.Apply(&sensors, &command);
  policy_step_ = {policy_step_.index + 1, now_s, interface.joints_size(), sensors, command};
  bound_->Ask(sensors, command, ++sequence_, restart);
  TakeAnswer(false);
}

void Controller::TakeAnswer(bool out_of_time) {
  using Answer = BoundPolicy::Answer;
  const Answer answer = bound_->Poll(out_of_time);
  waiting_ = answer == Answer::kWaiting;
  answered_ = !waiting_ && answer != Answer::kNone;
  if (answer == Answer::kNone) Damp({Fault::kNoAction});
  if (!answered_) return;
  ++(answer == Answer::kLocal    ? local_steps_
     : answer == Answer::kServer ? server_steps_
                                 : covered_steps_);
  policy_step_.targets_rad = bound_->targets_rad();
  // They are held to the joints' ranges already, if they were in training.
  for (int h = 0; const BoundJoint& joint : bound_->joints()) {
    if (joint.index >= 0) targets_rad_[h] = policy_step_.targets_rad[joint.index];
    ++h;
  }
}

void Controller::Drive(double now_s, bool joints_are_sound) {
  const State state = state_;
  for (int h = 0; h < std::min<int>(joint_names_.size(), kMaxJoints); ++h) {
    MotorCommand& command =
        asked_.joints[h] = {0, 0, options_.fallback_kd, options_.fallback_torque_limit_nm};
    if (bound_ != nullptr) {
      const v1::PolicyJoint& spec = *bound_->joints()[h].spec;
      if (!RunsPolicy(state))
        targets_rad_[h] = state == State::kRamping ? ramp_.TargetRad(h, spec.rest_rad(), now_s)
                          : state == State::kExciting
                              ? ChirpTargetRad(spec, h, now_s - exciting_since_s_)
                              : spec.rest_rad();
      command = {targets_rad_[h], IsStiff(state) ? ramp_.Stiffness(now_s) * spec.kp() : 0,
                 spec.kd(), spec.torque_limit_nm()};
    }
    if (state == State::kPassive) command.kd = 0;
    commands_.joints[h] = command;
    if (joints_are_sound)
      HoldTorque(readings_.sensors.joint_positions_rad[h],
                 readings_.sensors.joint_velocities_rad_s[h], &commands_.joints[h]);
  }
  commands_.expires_s = now_s + options_.command_lifetime_s;
  if (!options_.dry_run) hardware_->Write(commands_);
}

void Controller::Record(double now_s, bool changed) {
  const bool idle = state_ == State::kPassive && !changed && stepped_ &&
                    std::abs(now_s - recorded_s_) < kPassiveRecordEveryS;
  FlightRecorder::Entry* entry = recorder_ == nullptr || idle ? nullptr : recorder_->Draft();
  if (entry == nullptr) return;
  recorded_s_ = now_s;
  *entry = {now_s,
            state_,
            alarm_,
            bound_ == nullptr ? Sha256Text() : bound_->sha256(),
            has_readings_ ? std::optional(readings_) : std::nullopt,
            commands_,
            RunsPolicy(state_) ? command_ : Command(),
            answered_ ? std::optional(policy_step_) : std::nullopt};
  recorder_->Publish();
}

}  // namespace stride
