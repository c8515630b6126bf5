#include "deploy/drive/console.h"

namespace stride {

namespace {

constexpr double kLostAfterS = 0.3;

}  // namespace

void Console::Apply(const Remote& remote, double now_s) {
  const Remote last = std::exchange(last_, remote);
  const auto pressed = [&](bool Remote::* button) {
    return remote.connected && last.connected && remote.*button && !(last.*button);
  };
  if (remote.connected) heard_s_ = now_s;
  if (const bool lost = now_s - heard_s_ > kLostAfterS; std::exchange(lost_, lost) != lost)
    notice_ = lost ? "the remote is lost: the robot stands, and Ctrl-C damps it"
                   : "the remote is connected";
  const Command command = CommandOf(remote, controller_.trained());
  controller_.SetVelocity(command);
  // Nobody could stop the chirp.
  if (lost_ && controller_.state() == State::kExciting) controller_.Hold();

  if (remote.stop) return controller_.Stop();
  if (pressed(&Remote::hold)) return controller_.Hold();
  if (pressed(&Remote::arm) && !RunsPolicy(controller_.state()) && !controller_.Arm().ok())
    notice_ = "there is no policy that can be armed";
  if (!pressed(&Remote::run) || RunsPolicy(controller_.state())) return;
  if (controller_.state() != State::kHolding) {
    notice_ = "A works only while the robot holds its pose";
  } else if (!command.IsZero()) {
    notice_ = "let go of the sticks, and press A again";
  } else if (excite_) {
    controller_.Excite();
  } else {
    controller_.Run().IgnoreError();
  }
}

}  // namespace stride
