// What the drive program needs of a robot, beyond its Hardware.
#ifndef STRIDE_DEPLOY_DRIVE_ROBOT_H_
#define STRIDE_DEPLOY_DRIVE_ROBOT_H_

#include <functional>
#include <memory>
#include <string>

#include "common/base/status.h"
#include "deploy/drive/remote.h"
#include "deploy/hardware.h"
#include "deploy/held_joints.h"

namespace stride {

class Robot : public Hardware {
 public:
  // `confirm` tells the operator what is about to happen, and waits for their consent.
  using Confirm = std::function<absl::Status(std::string_view warning)>;

  // Makes this program the only one that commands the motors, or says why not. It is called once,
  // before any Write, and never in a dry run.
  virtual absl::Status TakeOver(const Confirm& confirm) = 0;

  // The joints of this robot's family that this one lacks.
  virtual std::vector<std::string> AbsentJoints() const { return {}; }

  // The rest are called in every control step, and must not block.
  // The maker's remote, as of the last Read.
  virtual Remote remote() const { return {}; }
  // True if another program has sent new goals for the held joints.
  virtual bool ReadHeldGoals(HeldGoals* /*goals*/) { return false; }
  // Why the robot must be damped for good, or null.
  virtual const char* Trouble() { return nullptr; }
};

struct ConnectOptions {
  // Such as a network interface or a serial port.
  std::string interface;
  // Runs policies on this revision though they were not made for it.
  std::string accepted_revision{};
  // The peer is the maker's simulator.
  bool simulator = false;
  // For the guard process, which only ever calls Write.
  bool only_to_damp = false;
};

struct RobotKind {
  std::string name;
  // Blocks until the robot has been heard from, for some seconds at most. It commands nothing.
  std::function<absl::StatusOr<std::unique_ptr<Robot>>(const ConnectOptions&)> connect;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVE_ROBOT_H_
