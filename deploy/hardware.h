// The one interface that a robot's driver implements.
#ifndef STRIDE_DEPLOY_HARDWARE_H_
#define STRIDE_DEPLOY_HARDWARE_H_

#include <array>
#include <string>
#include <vector>

#include "common/policy/sensor_frame.h"

namespace stride {

// Joints are in the order of Hardware::JointNames, and times on the clock given to
// Controller::Step.
struct Readings {
  // When the oldest of these values was measured.
  double time_s = 0;
  SensorFrame sensors;
};

// Torque = kp (target - position) - kd velocity, within ±torque_limit_nm.
struct MotorCommand {
  double target_rad = 0, kp = 0, kd = 0, torque_limit_nm = 0;
};

struct MotorCommands {
  // If no newer command has come by then, the driver must damp the joints itself.
  double expires_s = 0;
  std::array<MotorCommand, kMaxJoints> joints{};
};

class Hardware {
 public:
  virtual ~Hardware() = default;

  // The joints that Stride is to command, in any order. Called once.
  virtual std::vector<std::string> JointNames() const = 0;

  // Both are called in every control step, and must not block. Read gives the newest values, or
  // false if it has none.
  virtual bool Read(Readings* readings) = 0;
  virtual void Write(const MotorCommands& commands) = 0;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_HARDWARE_H_
