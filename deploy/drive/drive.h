// The whole of a robot's program, for any robot.
#ifndef STRIDE_DEPLOY_DRIVE_DRIVE_H_
#define STRIDE_DEPLOY_DRIVE_DRIVE_H_

#include "deploy/controller.h"
#include "deploy/drive/drive_flags.h"

namespace stride {

// Keeps the controller supplied from `flags.server` for as long as the result lives.
using ServerSupply = std::function<absl::StatusOr<std::shared_ptr<void>>(
    const DriveFlags& flags, Controller* controller, std::function<void(const std::string&)> say)>;

// Parses the flags, connects, and runs the 500 Hz loop with its guard, remote and flight log until
// SIGINT or SIGTERM, after which it leaves the robot damped. Call it before any thread starts. It
// returns 0; 2 if it refuses to start; and 1 after any other failure.
int DriveMain(int argc, char** argv, std::span<const RobotKind> robots,
              const ServerSupply& supply = nullptr);

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVE_DRIVE_H_
