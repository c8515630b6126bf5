#ifndef STRIDE_DEPLOY_VELOCITY_INPUT_H_
#define STRIDE_DEPLOY_VELOCITY_INPUT_H_

#include "common/policy/sensor_frame.h"
#include "deploy/mailbox.h"
#include "deploy/options.h"
#include "stride/v1/policy.pb.h"

namespace stride {

// From the operator's velocity commands to the policy's. One thread sends, and the controller's
// calls the rest. The options must outlive it.
class VelocityInput {
 public:
  explicit VelocityInput(const ControllerOptions& options) : options_(options) {}

  void Send(const Command& command);

  // In every control step. A command that waited through a stall is not `fresh`, and is dropped.
  void Receive(double now_s, bool fresh);
  // The command starts from zero again.
  void Restart() { limited_ = {}; }
  // For the next policy step: the operator's command, or zero if `stand`, at a limited rate and
  // held to the trained range.
  Command Next(double now_s, double period_s, const v1::TrainedRanges& trained, bool stand);

 private:
  const ControllerOptions& options_;
  Mailbox<Command> commands_;
  double received_s_ = -INFINITY;
  Command limited_;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_VELOCITY_INPUT_H_
