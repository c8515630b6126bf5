// Between `stride rehearse --driver NAME` and the program `stride-stand-in-NAME`, which puts a
// simulated robot behind that maker's protocol and runs `stride-drive` against it. Its arguments
// are the revision, the joints' names with commas between them, and the driver's own arguments. Its
// standard input is a packet socket, on which it answers each StandInState with MotorCommands.
#ifndef STRIDE_DEPLOY_DRIVE_STAND_IN_H_
#define STRIDE_DEPLOY_DRIVE_STAND_IN_H_

#include "deploy/drive/remote.h"
#include "deploy/hardware.h"

namespace stride {

// What can be made to go wrong. The first is nothing, and those after kCrash need a driver.
enum class Mishap {
  kNone,
  kFrozenImu,
  kStaleSensors,
  kMotorFault,
  kOverheated,
  kEmptyBattery,
  kLifted,
  kCrash,
  kFrozenDriver,
  kBadChecksums,
  kLostRemote,
  kOtherCommander
};
inline constexpr std::string_view kMishapNames[] = {
    "none",   "frozen_imu", "stale_sensors", "motor_fault",   "overheated",  "empty_battery",
    "lifted", "crash",      "frozen_driver", "bad_checksums", "lost_remote", "other_commander"};

struct StandInState {
  Readings readings;
  Remote remote;
  Mishap mishap = Mishap::kNone;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVE_STAND_IN_H_
