#ifndef STRIDE_DEPLOY_DRIVE_DRIVE_FLAGS_H_
#define STRIDE_DEPLOY_DRIVE_DRIVE_FLAGS_H_

#include <span>

#include "common/base/files.h"
#include "deploy/drive/robot.h"

namespace stride {

struct DriveFlags {
  Path policy;
  const RobotKind* robot = nullptr;
  ConnectOptions connection;
  Path gamepad, certs;
  // Empty for no flight log.
  Path log;
  std::string server;
  bool query = false, dry_run = false, excite = false, allow_unproven = false, help = false;
};

std::string DriveUsage(std::string_view program, std::span<const RobotKind> robots);
absl::StatusOr<DriveFlags> ParseDriveFlags(std::span<char*> arguments,
                                           std::span<const RobotKind> robots);

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVE_DRIVE_FLAGS_H_
