#ifndef STRIDE_DEPLOY_DRIVE_GUARD_H_
#define STRIDE_DEPLOY_DRIVE_GUARD_H_

#include <functional>
#include <memory>

#include "common/base/files.h"
#include "deploy/hardware.h"

namespace stride {

// A second process, which damps the robot when this one is killed or frozen. A robot's firmware may
// hold its last command for ever.
class Guard {
 public:
  // Longer than the controller lets a step be late, so that it never goes on after the guard acted.
  static constexpr double kPatienceS = 0.03;

  // Forks, so call it before any thread starts. `connect` runs in the new process, which then
  // writes nothing until it has been fed and the feeding stops.
  static absl::StatusOr<Guard> Start(
      const std::function<absl::StatusOr<std::unique_ptr<Hardware>>()>& connect);

  // Blocks until the guard has its own connection to the robot.
  absl::Status AwaitReady() const;
  // With every command that goes to the motors. It never waits. False if the guard is gone.
  bool Feed(const MotorCommands& commands) const;

 private:
  explicit Guard(Descriptor socket) : socket_(std::move(socket)) {}

  Descriptor socket_;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVE_GUARD_H_
