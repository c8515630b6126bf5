#ifndef STRIDE_COMMON_POLICY_CONTROL_PATH_H_
#define STRIDE_COMMON_POLICY_CONTROL_PATH_H_

#include <span>
#include <vector>

#include "common/base/status.h"
#include "common/policy/gait_clock.h"
#include "common/policy/inputs.h"
#include "common/policy/sensor_frame.h"
#include "stride/v1/policy.pb.h"

namespace stride {

// The one path from sensors to network input, and from network output to joint targets. A control
// step is Observe, the network on the memory's history, then Act. Immutable, so thread-safe; only
// Create and the first Reset of a memory allocate.
class ControlPath {
 public:
  static absl::StatusOr<ControlPath> Create(v1::PolicyInterface interface);

  const v1::PolicyInterface& interface() const { return interface_; }
  int joints() const { return interface_.joints_size(); }
  int frame_size() const { return frame_size_; }
  int input_size() const { return frame_size_ * interface_.history(); }
  bool Needs(Estimate estimate) const;
  // The name of an estimate that the inputs need and the sensors lack; or nothing.
  std::string_view MissingEstimate(const SensorFrame& sensors) const;
  double PeriodS(const Command& command) const { return GaitPeriodS(interface_, command); }

  void Reset(v1::ControlMemory* memory) const;

  // Appends a frame to the history; the first after Reset fills it. `noise` is empty, or a frame's
  // worth in physical units.
  void Observe(const SensorFrame& sensors, const Command& command, std::span<const float> noise,
               v1::ControlMemory* memory) const;

  // Clips and remembers the action, writes the targets and advances the clock by a control period.
  void Act(std::span<const float> action, const Command& command, v1::ControlMemory* memory,
           JointValues* targets_rad) const;

 private:
  ControlPath() = default;

  v1::PolicyInterface interface_;
  std::vector<const InputKind*> kinds_;
  std::vector<float> scales_;
  int frame_size_ = 0;
};

// Footsteps after the second are ignored.
Command FromProto(const v1::Command& command);
void ToProto(const Command& command, v1::Command* out);

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_CONTROL_PATH_H_
