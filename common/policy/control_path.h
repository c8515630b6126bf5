#ifndef STRIDE_COMMON_POLICY_CONTROL_PATH_H_
#define STRIDE_COMMON_POLICY_CONTROL_PATH_H_

#include <set>
#include <span>
#include <vector>

#include "common/base/status.h"
#include "common/policy/gait_clock.h"
#include "common/policy/inputs.h"
#include "common/policy/sensor_frame.h"
#include "stride/v1/policy.pb.h"

namespace stride {

class PolicyStepper;

// A policy's interface, checked. PolicyStepper runs it. Immutable, so thread-safe.
class ControlPath {
 public:
  static absl::StatusOr<ControlPath> Create(v1::PolicyInterface interface);

  const v1::PolicyInterface& interface() const { return interface_; }
  int joints() const { return interface_.joints_size(); }
  int frame_size() const { return frame_size_; }
  int input_size() const { return frame_size_ * interface_.history(); }
  bool Needs(Estimate estimate) const { return needs_.contains(estimate); }
  // The name of an estimate that the inputs need and the sensors lack; or nothing.
  std::string_view MissingEstimate(const SensorFrame& sensors) const;
  double PeriodS(const Command& command) const { return GaitPeriodS(interface_, command); }
  double ActionScaleRad(int joint) const {
    const v1::PolicyJoint& own = interface_.joints(joint);
    return own.has_action_scale_rad() ? own.action_scale_rad() : interface_.action_scale_rad();
  }

 private:
  ControlPath() = default;
  // `bare` is the same path with no inputs.
  absl::Status AddInput(const v1::PolicyInput& input, const PolicyStepper& bare);

  v1::PolicyInterface interface_;
  std::set<Estimate> needs_;
  int frame_size_ = 0;
};

// Footsteps after the second are ignored.
Command FromProto(const v1::Command& command);
void ToProto(const Command& command, v1::Command* out);

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_CONTROL_PATH_H_
