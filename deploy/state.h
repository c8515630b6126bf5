// The controller's states, and why it leaves them.
#ifndef STRIDE_DEPLOY_STATE_H_
#define STRIDE_DEPLOY_STATE_H_

#include <string_view>

namespace stride {

enum class State {
  // No torque.
  kPassive,
  // To the rest pose. A biped cannot balance yet: hold it, or hang it with its feet on the ground.
  kRamping,
  kRunning,
  // Joints resist motion and hold no pose.
  kDamping,
};

enum class Fault {
  kNone,
  kOperatorStop,
  kTilt,
  kStaleSensors,
  kBadSensors,
  kMissedDeadline,
  kNoAction,
  // The policy's inputs need one that the driver does not give.
  kMissingEstimate,
  // The next footsteps are further from the robot than training ever had them.
  kOffPlan,
  kPolicyCannotStand,
};

inline std::string_view NameOf(State state) {
  constexpr std::string_view kNames[] = {"passive", "ramping", "running", "damping"};
  return kNames[static_cast<int>(state)];
}

inline std::string_view NameOf(Fault fault) {
  constexpr std::string_view kNames[] = {
      "none",        "operator_stop",      "tilt",      "stale_sensors",
      "bad_sensors", "missed_deadline",    "no_action", "missing_estimate",
      "off_plan",    "policy_cannot_stand"};
  return kNames[static_cast<int>(fault)];
}

}  // namespace stride

#endif  // STRIDE_DEPLOY_STATE_H_
