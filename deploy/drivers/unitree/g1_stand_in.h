#ifndef STRIDE_DEPLOY_DRIVERS_UNITREE_G1_STAND_IN_H_
#define STRIDE_DEPLOY_DRIVERS_UNITREE_G1_STAND_IN_H_

#include <string>

#include "deploy/drive/stand_in.h"
#include "deploy/drivers/unitree/dds_node.h"

namespace stride {

// The far side of a G1's DDS: its states, battery, remote and motion switcher. It ignores commands
// with a wrong CRC or revision, and holds the last good one for ever.
class G1StandIn {
 public:
  // Readings and commands are for these joints, in this order. The node must outlive it.
  static absl::StatusOr<G1StandIn> Create(DdsNode* node, int revision,
                                          std::span<const std::string> joints);

  // Publishes the state, answers the driver, and returns what the motors are now told.
  const MotorCommands& Exchange(const StandInState& state);
  // Whether Unitree's own controller has let go.
  bool released() const { return released_; }

 private:
  G1StandIn(DdsNode* node, int revision, std::vector<int> motors);
  void Publish(const StandInState& state);
  void Answer(const ApiRequest& request);

  uint8_t revision_;
  std::vector<int> motors_;
  DdsWriter<LowState> states_;
  DdsWriter<BatteryState> batteries_;
  DdsWriter<LowCommand> own_commands_;
  DdsWriter<ApiResponse> responses_;
  DdsReader<LowCommand> commands_;
  DdsReader<ApiRequest> requests_;
  uint32_t tick_ms_ = 0;
  bool released_ = false;
  MotorCommands held_{.expires_s = INFINITY};
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVERS_UNITREE_G1_STAND_IN_H_
