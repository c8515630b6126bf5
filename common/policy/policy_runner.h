#ifndef STRIDE_COMMON_POLICY_POLICY_RUNNER_H_
#define STRIDE_COMMON_POLICY_POLICY_RUNNER_H_

#include <span>

#include "common/policy/policy_stepper.h"

namespace stride {

// A PolicyStepper for one robot. Allocates only when constructed. Its arguments must outlive it.
class PolicyRunner {
 public:
  // Without a network, actions must come from elsewhere.
  PolicyRunner(const ControlPath& path, const Network* network);

  // Forgets history and restarts the clock.
  void Reset() { stepper_.Reset(0); }

  // One control step. The targets are valid until the next.
  const JointValues& Step(const SensorFrame& sensors, const Command& command) {
    return Act(Decide(sensors, command));
  }
  // Its two halves. Decide gives the network's action, or nothing if there is no network.
  std::span<const float> Decide(const SensorFrame& sensors, const Command& command);
  const JointValues& Act(std::span<const float> action);

  const JointValues& targets_rad() const { return targets_rad_; }
  // The last action, clipped.
  void CopyAction(float* out) const;
  // The robot is in lane 0.
  PolicyStepper& stepper() { return stepper_; }
  double phase() const { return stepper_.phase(0); }

 private:
  const ControlPath& path_;
  const Network* network_;
  PolicyStepper stepper_;
  JointValues targets_rad_{};
};

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_POLICY_RUNNER_H_
