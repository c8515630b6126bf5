#include "deploy/controller.h"

#include <algorithm>
#include <cmath>

#include "common/base/numbers.h"
#include "common/policy/trained_ranges.h"

namespace stride {

namespace {

// Keeps rounding in the caller's clock from putting a policy step off by a whole call.
constexpr double kSlackS = 1e-6;

}  // namespace

Controller::Controller(Hardware* hardware, ControllerOptions options, FlightRecorder* recorder)
    : hardware_(hardware),
      options_(std::move(options)),
      recorder_(recorder),
      joint_names_(hardware->JointNames()) {}

absl::Status Controller::SetPolicy(PolicySource source) {
  ABSL_ASSIGN_OR_RETURN(
      auto bound, BoundPolicy::Create(std::move(source), joint_names_, options_.absent_joints));
  const std::scoped_lock lock(callers_);
  armable_ = CheckStands(bound->trained());
  bound_policies_.draft() = std::move(bound);
  bound_policies_.Publish();
  return absl::OkStatus();
}

absl::Status Controller::Arm() {
  const std::scoped_lock lock(callers_);
  if (armable_.ok()) requests_ |= kArm;
  return armable_;
}

void Controller::SetVelocity(const Command& command) {
  if (!AllSane(std::array{command.vx_m_s, command.vy_m_s, command.yaw_rate_rad_s})) return;
  const std::scoped_lock lock(callers_);
  velocities_.draft() = command;
  velocities_.Publish();
}

std::string_view Controller::policy_sha256() const {
  return bound_ == nullptr ? ""
                           : std::string_view(bound_->sha256().data(), bound_->sha256().size());
}

void Controller::Step(double now_s) {
  // Read before the policy is fetched, so that an Arm finds the policy that was set before it.
  const int requests = requests_.exchange(0);
  if (state_ == State::kPassive && bound_policies_.Fetch()) bound_ = bound_policies_.latest().get();
  if (velocities_.Fetch()) velocity_received_s_ = now_s;
  const State before = state_;
  const Fault found = Sense(now_s);
  Transition(requests, found, now_s);
  if (state_ == State::kRunning) RunPolicy(now_s);
  if (state_ != State::kRunning) navigator_.Reset();
  Drive(now_s, found != Fault::kBadSensors && found != Fault::kStaleSensors);
  last_step_s_ = now_s;

  if (bound_ == nullptr || state_ == State::kRunning ||
      (state_ == before && now_s < next_period_s_))
    return;
  next_period_s_ = now_s + bound_->path().interface().control_dt_s() - kSlackS;
  bound_->KeepWarm();
  SensorFrame sent;
  for (size_t h = 0; h < joint_names_.size(); ++h)
    sent.joint_positions_rad[h] = commands_.joints[h].target_rad;
  Record(now_s, -1, bound_->InPolicyOrder(readings_.sensors),
         bound_->InPolicyOrder(sent).joint_positions_rad);
}

Fault Controller::Sense(double now_s) {
  if (!hardware_->Read(&readings_)) return Fault::kStaleSensors;
  if (bound_ == nullptr) return Fault::kNone;
  const Fault fault =
      CheckReadings(readings_, static_cast<int>(joint_names_.size()), now_s, options_);
  if (fault != Fault::kNone) return fault;
  if (!bound_->path().MissingEstimate(readings_.sensors).empty()) return Fault::kMissingEstimate;
  const bool active = state_ == State::kRamping || state_ == State::kRunning;
  const bool on_time = now_s >= last_step_s_ && now_s - last_step_s_ <= options_.max_step_gap_s;
  return active && !on_time ? Fault::kMissedDeadline : Fault::kNone;
}

void Controller::Transition(int requests, Fault found, double now_s) {
  if (bound_ == nullptr) return;
  if ((requests & kStop) != 0) return Damp(Fault::kOperatorStop);
  if (state_ == State::kRamping || state_ == State::kRunning) {
    if (found != Fault::kNone) return Damp(found);
    if (state_ == State::kRamping && now_s - ramp_start_s_ >= options_.ramp_s) {
      state_ = State::kRunning;
      next_period_s_ = now_s;
      policy_step_ = 0;
      waiting_ = false;
    }
  } else if ((requests & kArm) != 0) {
    fault_ = bound_->trained().stands() ? found : Fault::kPolicyCannotStand;
    if (fault_ != Fault::kNone) return;
    state_ = State::kRamping;
    ramp_start_s_ = now_s;
    ramp_from_rad_ = readings_.sensors.joint_positions_rad;
    for (int h = 0; const BoundPolicy::Joint& joint : bound_->joints())
      targets_rad_[h++] = joint.spec->rest_rad();
  } else if ((requests & kRelax) != 0) {
    state_ = State::kPassive;
  }
}

void Controller::Damp(Fault fault) {
  fault_ = fault;
  state_ = State::kDamping;
}

void Controller::RunPolicy(double now_s) {
  const double period_s = bound_->path().interface().control_dt_s();
  const bool due = now_s + kSlackS >= next_period_s_;
  if (waiting_) {
    TakeAnswer(due ||
               now_s + kSlackS - asked_s_ >= std::min(options_.reply_deadline_s, period_s / 2));
  }
  if (!due || state_ != State::kRunning) return;
  // A whole period behind, history and clock would no longer mean what they did in training.
  if (now_s - next_period_s_ > period_s) return Damp(Fault::kMissedDeadline);
  next_period_s_ += period_s;
  asked_s_ = now_s;
  asked_with_ = bound_->InPolicyOrder(readings_.sensors);
  const bool restart = policy_step_ == 0;
  if (const v1::PolicyInterface& interface = bound_->path().interface(); interface.has_stance()) {
    const v1::StepLimits& limits = bound_->trained().steps();
    command_ =
        navigator_.Step(asked_with_, restart ? 0 : bound_->phase(), interface.stance(), limits);
    if (!IsNearFootsteps(command_, asked_with_.position_world_m.value_or(Vector3{}),
                         interface.stance(), limits))
      return Damp(Fault::kOffPlan);
  } else {
    command_ = HeldVelocity(now_s);
  }
  bound_->Ask(asked_with_, command_, ++sequence_, restart);
  TakeAnswer(false);
}

void Controller::TakeAnswer(bool out_of_time) {
  using Answer = BoundPolicy::Answer;
  const Answer answer = bound_->Poll(out_of_time);
  waiting_ = answer == Answer::kWaiting;
  if (waiting_) return;
  if (answer == Answer::kNone) return Damp(Fault::kNoAction);
  ++(answer == Answer::kLocal    ? local_steps_
     : answer == Answer::kServer ? server_steps_
                                 : covered_steps_);
  for (int h = 0; const BoundPolicy::Joint& joint : bound_->joints()) {
    targets_rad_[h++] =
        joint.index < 0 ? joint.spec->rest_rad() : bound_->targets_rad()[joint.index];
  }
  Record(asked_s_, policy_step_++, asked_with_, bound_->targets_rad());
}

Command Controller::HeldVelocity(double now_s) const {
  const double overdue_s = now_s - velocity_received_s_ - options_.velocity_timeout_s;
  const double share = overdue_s <= 0                ? 1
                       : overdue_s < options_.fade_s ? 1 - overdue_s / options_.fade_s
                                                     : 0;
  const Command held = HoldToTrained(velocities_.latest(), bound_->trained());
  return HoldToTrained({share * held.vx_m_s, share * held.vy_m_s, share * held.yaw_rate_rad_s},
                       bound_->trained());
}

void Controller::Drive(double now_s, bool sensors_usable) {
  commands_.expires_s = now_s + options_.command_lifetime_s;
  const State state = state_;
  for (size_t h = 0; bound_ != nullptr && h < joint_names_.size(); ++h) {
    const v1::PolicyJoint& spec = *bound_->joints()[h].spec;
    MotorCommand& command = commands_.joints[h];
    command = {spec.rest_rad(), 0, state == State::kPassive ? 0 : spec.kd(),
               spec.torque_limit_nm()};
    if (state == State::kRunning) {
      command.kp = spec.kp();
      command.target_rad = std::clamp(targets_rad_[h], spec.min_rad(), spec.max_rad());
    } else if (state == State::kRamping) {
      // From where the joint is, even if that is past a limit: clamping it would be a jump.
      const double time = (now_s - ramp_start_s_) / std::max(options_.ramp_s, kSlackS);
      command.kp = spec.kp();
      command.target_rad = std::lerp(ramp_from_rad_[h], spec.rest_rad(), SmoothStep(time));
    }
    if (sensors_usable) {
      HoldTorque(readings_.sensors.joint_positions_rad[h],
                 readings_.sensors.joint_velocities_rad_s[h], &command);
    }
  }
  if (!options_.dry_run) hardware_->Write(commands_);
}

void Controller::Record(double now_s, int64_t policy_step, const SensorFrame& sensors,
                        const JointValues& targets_rad) {
  if (recorder_ == nullptr) return;
  recorder_->Add({now_s, policy_step < 0 ? state() : State::kRunning, fault_, bound_->sha256(),
                  policy_step, bound_->path().joints(), sensors,
                  policy_step < 0 ? Command() : command_, targets_rad});
}

}  // namespace stride
