// The controller's states, and why it leaves them.
#ifndef STRIDE_DEPLOY_STATE_H_
#define STRIDE_DEPLOY_STATE_H_

#include <string_view>

namespace stride {

enum class State {
  // No torque.
  kPassive,
  // To the rest pose. A biped cannot balance here or while it holds: hang it, or hold it.
  kRamping,
  kRunning,
  // Joints resist motion and hold no pose.
  kDamping,
  // At the rest pose, while the operator lowers the robot onto its feet.
  kHolding,
  // The policy brings the robot to a stand, before it ramps back to holding.
  kStopping,
  // The joints of a hanging robot follow a chirp about the rest pose, and then hold it again.
  kExciting,
};

inline bool RunsPolicy(State state) {
  return state == State::kRunning || state == State::kStopping;
}
inline bool IsStiff(State state) { return state != State::kPassive && state != State::kDamping; }

enum class Fault {
  kNone,
  kOperatorStop,
  kTilt,
  kStaleSensors,
  // Not finite, or nothing that the robot can do.
  kBadSensors,
  kMissedDeadline,
  kNoAction,
  // The policy's inputs need one that the driver does not give.
  kMissingEstimate,
  // The next footsteps are further from the robot than training ever had them.
  kOffPlan,
  kPolicyCannotStand,
  kJointRange,
  kJointSpeed,
  // A joint moved further between two readings than it can.
  kJointJump,
  kSpin,
  kFrozenImu,
  kFrozenJoint,
  // A joint does not move at full torque.
  kStall,
  kOverload,
  kMotorFault,
  kOverheated,
  kBatteryEmpty,
  // The joints flail, as when a policy runs in the air.
  kThrashing,
  // These two refuse a start, and bring a running robot to a stand.
  kWarm,
  kBatteryLow,
  // These only refuse to run.
  kNotAtPose,
  kNotStill,
  kPolicyReplaced,
};

// A fault, and the joint that it is about, in the driver's order.
struct Alarm {
  explicit operator bool() const { return fault != Fault::kNone; }

  Fault fault = Fault::kNone;
  int joint = -1;
};

inline std::string_view NameOf(State state) {
  constexpr std::string_view kNames[] = {"passive", "ramping",  "running", "damping",
                                         "holding", "stopping", "exciting"};
  return kNames[static_cast<int>(state)];
}

inline std::string_view NameOf(Fault fault) {
  constexpr std::string_view kNames[] = {"none",           "operator_stop",
                                         "tilt",           "stale_sensors",
                                         "bad_sensors",    "missed_deadline",
                                         "no_action",      "missing_estimate",
                                         "off_plan",       "policy_cannot_stand",
                                         "joint_range",    "joint_speed",
                                         "joint_jump",     "spin",
                                         "frozen_imu",     "frozen_joint",
                                         "stall",          "overload",
                                         "motor_fault",    "overheated",
                                         "battery_empty",  "thrashing",
                                         "warm",           "battery_low",
                                         "not_at_pose",    "not_still",
                                         "policy_replaced"};
  return kNames[static_cast<int>(fault)];
}

}  // namespace stride

#endif  // STRIDE_DEPLOY_STATE_H_
