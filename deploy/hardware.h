// The one interface that a robot's driver implements.
#ifndef STRIDE_DEPLOY_HARDWARE_H_
#define STRIDE_DEPLOY_HARDWARE_H_

#include <array>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/policy/sensor_frame.h"
#include "stride/v1/policy.pb.h"

namespace stride {

// Joints are in the order of Hardware::JointNames, and times on the clock given to
// Controller::Step.
struct Readings {
  // When the oldest of these values was measured.
  double time_s = 0;
  SensorFrame sensors{};

  // What the drives and the battery report, where they do. A fault code other than zero is a fault.
  std::optional<JointValues> torques_nm{}, temperatures_c{};
  std::array<uint32_t, kMaxJoints> fault_codes{};
  // From 0 for empty to 1 for full.
  std::optional<double> battery_fraction{};
  // What the IMU's accelerometer reads, which is upward at rest. Only the flight log uses it.
  std::optional<Vector3> specific_force_m_s2{};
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

  // Turns vectors from the frame in which Read gives the orientation and the angular velocity into
  // the one that the policy expects: that of its `imu` if it has one, and otherwise that of its
  // `imu_link`. Called once.
  virtual Quaternion BaseFromImu() const { return {}; }

  // Why this robot must not run a policy whose joints it has. Any thread may call it.
  virtual absl::Status CheckPolicy(const v1::PolicyInterface& /*policy*/) const {
    return absl::OkStatus();
  }

  // Both are called in every control step, and must not block. Read is given empty readings, and
  // fills in the newest values, or returns false if it has none.
  virtual bool Read(Readings* readings) = 0;
  virtual void Write(const MotorCommands& commands) = 0;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_HARDWARE_H_
