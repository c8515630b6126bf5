#include "services/rehearsal/test_stand.h"

#include "common/clock.h"
#include "deploy/chirp.h"
#include "deploy/log/flight_replay.h"
#include "services/platform/process.h"

namespace stride {

namespace {

constexpr double kHangS = 0.2, kPatienceS = 10, kSettleS = 0.3, kAftermathS = 1;
// Of the robot's weight, on the rope of an operator who catches it.
constexpr double kCaughtShare = 0.3;

}  // namespace

absl::Status TestStand::Arm() {
  absl::StatusOr<bool> ready;
  Await(INFINITY, [&] {
    ready = computer_.IsReady();
    return ready.value_or(true);
  });
  ABSL_RETURN_IF_ERROR(ready.status());
  Wait(kHangS);
  ABSL_RETURN_IF_ERROR(Ask(Request::kArm));
  Await(kPatienceS, [&] { return state() != State::kRamping; });
  return absl::OkStatus();
}

bool TestStand::Start() {
  robot_.Lower();
  Await(kPatienceS, [&] { return !robot_.hoist().is_winding(); });
  Insist(Request::kRun);
  if (state() != State::kRunning) {
    Fail("start: the robot library would not run the robot");
    return false;
  }
  robot_.hoist().LetGo();
  robot_.SetPushed(true);
  if (options_.mishap != Mishap::kNone) mishap_s_ = robot_.now_s() + options_.mishap_at_s;
  if (computer_.real_time()) Say("walking");
  return true;
}

void TestStand::Excite() {
  Insist(Request::kExcite);
  const bool began = state() == State::kExciting;
  Await(kChirpS + kPatienceS, [&] { return state() != State::kExciting; });
  if (!began || state() != State::kHolding) Fail("chirp: it was not played to its end");
}

absl::Status TestStand::Ask(Request request) {
  ABSL_RETURN_IF_ERROR(computer_.Ask(request));
  const RobotComputer::Event before = event_;
  Tick();
  Await(computer_.response_s(), [&] { return event_ != before; });
  return absl::OkStatus();
}

void TestStand::Insist(Request request) {
  for (const double end_s = robot_.now_s() + kPatienceS;
       finite_ && state() == State::kHolding && robot_.now_s() < end_s;) {
    Wait(kSettleS);
    Ask(request).IgnoreError();
  }
}

void TestStand::Finish() {
  robot_.SetPushed(false);
  if (robot_.now_s() >= mishap_s_ && options_.mishap == Mishap::kLostRemote) {
    // No button can reach the robot any more.
    robot_.hoist().Catch(kCaughtShare);
  } else if (state() == State::kRunning && !robot_.HasFallen() && !robot_.IsLimp()) {
    Ask(Request::kHold).IgnoreError();
    Await(kPatienceS, [&] { return !RunsPolicy(state()) || robot_.HasFallen(); });
    const bool stood = !robot_.HasFallen();
    robot_.hoist().Catch(kCaughtShare);
    if (!stood || !Await(kPatienceS, [&] { return state() != State::kRamping; }) ||
        state() != State::kHolding)
      Fail("stop: the robot did not come back to holding its pose");
  } else {
    Wait(kAftermathS);
    if (event_.fault != Fault::kNone) Fail("safety: the robot library damped the robot");
  }
  if (event_.fault != Fault::kNone) result_.fault = event_.fault;
  stopped_ = true;
  Ask(Request::kStop).IgnoreError();
  Wait(kHangS);

  computer_.Finish(&result_);
  result_.peak_torque_share = std::max(result_.peak_torque_share, robot_.peak_torque_share());
  if (first_ || (result_.reaction_s && reaction_s_.value_or(INFINITY) > *result_.reaction_s))
    result_.reaction_s = reaction_s_;
}

void TestStand::Fail(std::string_view what) {
  const std::string cause = absl::StrCat(" (", NameOf(event_.fault),
                                         event_.joint.empty() ? "" : " of ", event_.joint, ")");
  const std::string failure = absl::StrCat(what, event_.fault == Fault::kNone ? "" : cause);
  if (std::ranges::count(result_.failures, failure) == 0) result_.failures.push_back(failure);
}

void TestStand::Measure(GaitMeter* meter) {
  meter->Add(robot_.state());
  // They change once in each policy step.
  const auto targets_rad = std::span(robot_.targets_rad()).first(robot_.driven());
  if (std::equal(targets_rad.begin(), targets_rad.end(), measured_targets_rad_.begin())) return;
  measured_targets_rad_ = robot_.targets_rad();
  meter->AddTargets(measured_targets_rad_);
}

bool TestStand::OnBothFeet() const {
  const auto& [left, right] = robot_.state().feet;
  return std::max(left.clearance_m, right.clearance_m) < kLiftedM;
}

bool TestStand::TickUpright() {
  return Tick() && state() == State::kRunning && !robot_.HasFallen() && !reaction_s_;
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
  computer_.Step(now_s, mishap ? options_.mishap : Mishap::kNone);
  if (std::exchange(event_, computer_.event()) != computer_.event() && first_)
    result_.events.push_back(EventText(now_s, NameOf(event_.state),
                                       event_.fault == Fault::kNone ? "" : NameOf(event_.fault),
                                       event_.joint));
  const Navigator* navigator = computer_.navigator();
  finite_ = robot_.Advance(navigator == nullptr ? 0 : navigator->footstep());
  if (mishap && !reaction_s_ && robot_.IsLimp() && !stopped_) reaction_s_ = now_s - mishap_s_;
  // The robot's clock is the simulation's, so a stall of this machine is not the robot's fault.
  if (computer_.real_time()) {
    due_s_ = std::max(due_s_, start_s - robot_.tick_s() / 4) + robot_.tick_s();
    std::this_thread::sleep_for(Seconds(due_s_ - SteadySeconds()));
  }
  return finite_;
}

}  // namespace stride
