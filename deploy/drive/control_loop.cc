#include "deploy/drive/control_loop.h"

#include "common/clock.h"

namespace stride {

namespace {

constexpr double kPeriodS = 0.002, kFarewellS = 0.1;

}  // namespace

void GuardedRobot::Write(const MotorCommands& commands) {
  commanded_ |= std::ranges::any_of(
      commands.joints, [](const MotorCommand& joint) { return joint.kp > 0 || joint.kd > 0; });
  if (!commanded_) return;
  unguarded_ |= guard_ != nullptr && !guard_->Feed(commands);
  MotorCommands sent = commands;
  if (SteadySeconds() > commands.expires_s) {
    for (MotorCommand& joint : sent.joints) joint.kp = 0;
  }
  robot_.Write(sent);
}

const char* GuardedRobot::Trouble() {
  return unguarded_ ? "the guard process has ended or is frozen" : robot_.Trouble();
}

Remote RemoteOf(const Robot& robot, std::optional<Gamepad>& gamepad) {
  Remote remote = gamepad ? gamepad->Read() : robot.remote();
  remote.stop |= robot.remote().stop;
  return remote;
}

void ControlLoop::Run(const std::atomic<bool>& quit) {
  const RealTimePriority priority(kPriority);
  Metronome metronome(kPeriodS);
  HeldGoals goals;
  double end_s = INFINITY;
  while (true) {
    const double now_s = metronome.Wait();
    if (now_s >= end_s) break;
    if (trouble_ == nullptr) trouble_ = robot_.Trouble();
    if (quit || trouble_ != nullptr) {
      end_s = std::min(end_s, now_s + kFarewellS);
      // A robot that was never commanded is left as it was found.
      if (controller_.state() != State::kPassive) controller_.Stop();
    } else {
      console_.Apply(RemoteOf(robot_.robot(), gamepad_), now_s);
      if (robot_.robot().ReadHeldGoals(&goals)) controller_.MoveHeldJoints(goals);
    }
    controller_.Step(now_s);
  }
  timing_ = absl::StrCat(metronome.Summary(), priority.granted() ? ", with" : ", without",
                         " real-time priority");
  ended_ = true;
}

}  // namespace stride
