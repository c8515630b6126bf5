#ifndef STRIDE_SERVICES_SERVING_CONTROL_SESSION_H_
#define STRIDE_SERVICES_SERVING_CONTROL_SESSION_H_

#include <memory>

#include "common/policy/policy.h"
#include "deploy/readings_monitor.h"
#include "deploy/start_frame.h"
#include "stride/v1/policy_service.pb.h"

namespace stride {

v1::PolicySummary SummaryOf(const Policy& policy);

// One robot's history and clock on the server. It has no I/O, and is for one thread.
class ControlSession {
 public:
  explicit ControlSession(std::shared_ptr<const Policy> policy);

  // A request that is refused changes nothing.
  absl::Status Handle(const v1::ControlRequest& request, v1::ControlResponse* response);

 private:
  absl::StatusOr<Readings> ReadingsOf(const v1::Readings& readings) const;
  absl::Status CheckContinuity(const v1::ControlRequest& request) const;
  // The monitor is left as it was if they break a rule.
  absl::Status Watch(const v1::ControlRequest& request, Readings* readings);
  void CatchUp(const v1::ControlRequest& request, const SensorFrame& sensors,
               const Command& command);

  std::shared_ptr<const Policy> policy_;
  PolicyRunner runner_;
  // The robot library's own rules, at their defaults.
  const ControllerOptions options_;
  std::vector<BoundJoint> joints_;
  ReadingsMonitor monitor_{options_};
  MotorCommands asked_;
  StartFrame start_frame_;
  double time_s_ = 0;
  std::optional<uint64_t> last_sequence_;
  bool introduced_ = false;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_SERVING_CONTROL_SESSION_H_
