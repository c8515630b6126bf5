#include "services/rehearsal/test_stand.h"

#include "common/clock.h"
#include "deploy/log/flight_replay.h"
#include "services/platform/process.h"

namespace stride {

namespace {

constexpr double kConnectS = 5, kHangS = 0.2, kPatienceS = 10, kSettleS = 0.3, kAftermathS = 1;
// Of the robot's weight, on the rope of an operator who catches it.
constexpr double kCaughtShare = 0.3;

}  // namespace

TestStand::TestStand(SimulatedRobot* robot, const RehearsalOptions& options, int index,
                     FlightRecorder* recorder, RehearsalResult* result)
    : options_(options),
      result_(*result),
      robot_(*robot),
      // No robot can be hurt here, and a rehearsal is how one finds out.
      controller_(robot, {.allow_unproven_policy = true}, recorder),
      network_(options.loss, options.network_delay_ms / 1000,
               Random(options.seed, Stream::kShuffle, index)),
      first_(index == 0) {}

absl::Status TestStand::Boot(const std::shared_ptr<const Policy>& policy, const Path& cache) {
  if (options_.server.empty()) return controller_.SetPolicy(policy);
  // The client would only log the reason.
  PolicySource queried = PolicySource::Local(policy);
  queried.link = network_.links()[0];
  ABSL_RETURN_IF_ERROR(
      BoundPolicy::Create(queried, robot_.JointNames(), {.allow_unproven_policy = true}).status());
  ABSL_ASSIGN_OR_RETURN(client_, PolicyClient::Start({.server = options_.server,
                                                      .certs = options_.certs,
                                                      .cache = cache,
                                                      .query = true,
                                                      .log = Say},
                                                     &controller_, network_.links()));
  if (Await(kConnectS, [&] { return client_->up_to_date() && client_->in_session(); }))
    return absl::OkStatus();
  return absl::UnavailableError(options_.server +
                                " gave no session with a policy that can be armed");
}

absl::StatusOr<bool> TestStand::Start() {
  Wait(kHangS);
  ABSL_RETURN_IF_ERROR(controller_.Arm());
  Tick();
  Await(kPatienceS, [&] { return controller_.state() != State::kRamping; });
  robot_.Lower();
  Await(kPatienceS, [&] { return !robot_.hoist().is_winding(); });
  // The operator tries again while the robot is not yet still.
  for (const double end_s = robot_.now_s() + kPatienceS;
       finite_ && controller_.state() == State::kHolding && robot_.now_s() < end_s;) {
    Wait(kSettleS);
    controller_.Run().IgnoreError();
    Tick();
  }
  if (controller_.state() != State::kRunning) {
    Fail("start: the robot library would not run the robot");
    return false;
  }
  robot_.hoist().LetGo();
  robot_.SetPushed(true);
  if (options_.mishap != Mishap::kNone) mishap_s_ = robot_.now_s() + options_.mishap_at_s;
  if (client_ != nullptr) Say("walking");
  return true;
}

void TestStand::Finish() {
  robot_.SetPushed(false);
  if (controller_.state() == State::kRunning && !robot_.HasFallen() && !robot_.IsLimp()) {
    controller_.Hold();
    Await(kPatienceS, [&] { return !RunsPolicy(controller_.state()) || robot_.HasFallen(); });
    const bool stood = !robot_.HasFallen();
    robot_.hoist().Catch(kCaughtShare);
    if (!stood || !Await(kPatienceS, [&] { return controller_.state() != State::kRamping; }) ||
        controller_.state() != State::kHolding)
      Fail("stop: the robot did not come back to holding its pose");
  } else {
    Wait(kAftermathS);
    if (controller_.fault() != Fault::kNone) Fail("safety: the robot library damped the robot");
  }
  if (controller_.fault() != Fault::kNone) result_.fault = controller_.fault();
  controller_.Stop();
  Wait(kHangS);

  result_.policy_sha256 = controller_.policy_sha256();
  const Controller::Counts counts = controller_.counts();
  result_.counts.local_steps += counts.local_steps;
  result_.counts.server_steps += counts.server_steps;
  result_.counts.covered_steps += counts.covered_steps;
  result_.peak_torque_share = std::max(result_.peak_torque_share, robot_.peak_torque_share());
  if (first_ || (result_.reaction_s && reaction_s_.value_or(INFINITY) > *result_.reaction_s))
    result_.reaction_s = reaction_s_;
  std::ranges::copy(network_.round_trips_s(), std::back_inserter(result_.round_trips_s));
}

void TestStand::Fail(std::string_view what) {
  const std::string_view joint = controller_.fault_joint();
  const std::string cause =
      absl::StrCat(" (", NameOf(controller_.fault()), joint.empty() ? "" : " of ", joint, ")");
  const std::string failure = absl::StrCat(what, controller_.fault() == Fault::kNone ? "" : cause);
  if (std::ranges::count(result_.failures, failure) == 0) result_.failures.push_back(failure);
}

void TestStand::Measure(GaitMeter* meter) {
  meter->Add(robot_.state());
  const auto [local, server, covered] = controller_.counts();
  if (std::exchange(measured_steps_, local + server + covered) != local + server + covered)
    meter->AddTargets(robot_.targets_rad());
}

bool TestStand::OnBothFeet() const {
  const auto& [left, right] = robot_.state().feet;
  return std::max(left.clearance_m, right.clearance_m) < kLiftedM;
}

bool TestStand::TickUpright() {
  return Tick() && controller_.state() == State::kRunning && !robot_.HasFallen() && !reaction_s_;
}

bool TestStand::Await(double most_s, const std::function<bool()>& done) {
  for (const double end_s = robot_.now_s() + most_s; !done();) {
    if (robot_.now_s() >= end_s || !Tick()) return false;
  }
  return true;
}

void TestStand::Wait(double duration_s) {
  Await(duration_s, [] { return false; });
}

bool TestStand::Tick() {
  if (!finite_) return false;
  const double now_s = robot_.now_s(), start_s = SteadySeconds();
  const bool mishap = now_s >= mishap_s_;
  if (mishap && now_s - robot_.tick_s() < mishap_s_) robot_.Suffer(options_.mishap);
  const uint64_t asked = controller_.periods();
  network_.Pump(now_s);
  const double step_s = SteadySeconds();
  if (!mishap || options_.mishap != Mishap::kCrash) controller_.Step(now_s);
  if (controller_.periods() != asked) result_.steps_s.push_back(SteadySeconds() - step_s);
  network_.Pump(now_s);
  const Fault fault = controller_.fault();
  if (const std::pair event{controller_.state(), fault};
      std::exchange(last_event_, event) != event && first_)
    result_.events.push_back(EventText(now_s, NameOf(event.first),
                                       fault == Fault::kNone ? "" : NameOf(fault),
                                       controller_.fault_joint()));
  finite_ = robot_.Advance(controller_.navigator().footstep());
  if (mishap && !reaction_s_ && robot_.IsLimp() && fault != Fault::kOperatorStop)
    reaction_s_ = now_s - mishap_s_;
  // The robot's clock is the simulation's, so a stall of this machine is not the robot's fault.
  if (client_ != nullptr) {
    due_s_ = std::max(due_s_, start_s - robot_.tick_s() / 4) + robot_.tick_s();
    std::this_thread::sleep_for(Seconds(due_s_ - SteadySeconds()));
  }
  return finite_;
}

}  // namespace stride
