#ifndef STRIDE_DEPLOY_DRIVE_CONTROL_LOOP_H_
#define STRIDE_DEPLOY_DRIVE_CONTROL_LOOP_H_

#include <atomic>
#include <optional>

#include "deploy/drive/console.h"
#include "deploy/drive/gamepad.h"
#include "deploy/drive/guard.h"
#include "deploy/drive/real_time.h"
#include "deploy/drive/robot.h"

namespace stride {

// A robot as the controller is to see it: it is sent nothing while it has only ever been passive,
// the guard hears of every command, and a command that expired on its way only damps.
class GuardedRobot final : public Hardware {
 public:
  // The guard may be null. Both must outlive this.
  GuardedRobot(Robot* robot, const Guard* guard) : robot_(*robot), guard_(guard) {}

  std::vector<std::string> JointNames() const override { return robot_.JointNames(); }
  Quaternion BaseFromImu() const override { return robot_.BaseFromImu(); }
  absl::Status CheckPolicy(const v1::PolicyInterface& policy) const override {
    return robot_.CheckPolicy(policy);
  }
  bool Read(Readings* readings) override { return robot_.Read(readings); }
  void Write(const MotorCommands& commands) override;

  Robot& robot() { return robot_; }
  // Why the robot must be damped for good, or null.
  const char* Trouble();

 private:
  Robot& robot_;
  const Guard* const guard_;
  bool commanded_ = false, unguarded_ = false;
};

// The gamepad's sticks and buttons if there is one, and otherwise the maker's remote's. Both stop
// buttons work.
Remote RemoteOf(const Robot& robot, std::optional<Gamepad>& gamepad);

// Steps a controller at 500 Hz. All that it is given must outlive it.
class ControlLoop {
 public:
  static constexpr int kPriority = 80;

  ControlLoop(GuardedRobot* robot, std::optional<Gamepad>* gamepad, Controller* controller,
              Console* console)
      : robot_(*robot), gamepad_(*gamepad), controller_(*controller), console_(*console) {}

  // Until `quit` or trouble, and then a little longer to damp the robot. It never prints, since a
  // terminal can block.
  void Run(const std::atomic<bool>& quit);

  // For any thread.
  bool ended() const { return ended_; }
  // For after it has ended.
  const char* trouble() const { return trouble_; }
  const std::string& timing() const { return timing_; }

 private:
  GuardedRobot& robot_;
  std::optional<Gamepad>& gamepad_;
  Controller& controller_;
  Console& console_;
  const char* trouble_ = nullptr;
  std::string timing_;
  std::atomic<bool> ended_ = false;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVE_CONTROL_LOOP_H_
