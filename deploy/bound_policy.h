#ifndef STRIDE_DEPLOY_BOUND_POLICY_H_
#define STRIDE_DEPLOY_BOUND_POLICY_H_

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/policy/imu_mounting.h"
#include "common/policy/policy.h"
#include "deploy/hardware.h"
#include "deploy/query_link.h"
#include "deploy/readings_monitor.h"

namespace stride {

// A policy, and where it is to be computed.
struct PolicySource {
  static PolicySource Local(const std::shared_ptr<const Policy>& policy) {
    const v1::Policy& description = policy->description();
    return {
        policy->sha256(), policy->interface(), description.trained(), description.verdict(), policy,
        nullptr};
  }

  std::string sha256;
  v1::PolicyInterface interface;
  v1::TrainedRanges trained;
  v1::PolicyVerdict verdict;
  // One of these or both. With both, the local policy covers for replies that are late.
  std::shared_ptr<const Policy> local;
  std::shared_ptr<QueryLink> link;
};

// How long the controller waits for a server's reply.
inline double ReplyWaitS(const ControllerOptions& options, const v1::PolicyInterface& interface) {
  return std::min(options.reply_deadline_s, interface.control_dt_s() / 2);
}

// A policy matched to one robot's joints. Only Create allocates.
class BoundPolicy {
 public:
  enum class Answer { kWaiting, kLocal, kServer, kCovered, kNone };

  // Refuses a policy that these options do not let run.
  static absl::StatusOr<std::unique_ptr<BoundPolicy>> Create(
      PolicySource source, std::span<const std::string> hardware_joints,
      const ControllerOptions& options);

  const Sha256Text& sha256() const { return sha256_; }
  const ControlPath& path() const { return path_; }
  const v1::TrainedRanges& trained() const { return source_.trained; }

  // Of the gait, for the next policy step.
  double phase() const { return runner_.phase(); }

  // In the hardware's order.
  std::span<const BoundJoint> joints() const { return joints_; }
  const ImuMounting& imu() const { return imu_; }
  SensorFrame InPolicyOrder(const SensorFrame& sensors) const;

  // Has a server's session ready for the first step.
  void KeepWarm();
  // Begins a policy step. `sequence` must rise by one a step, and never repeat.
  void Ask(const SensorFrame& sensors, const Command& command, uint64_t sequence, bool restart);
  // Until it says other than kWaiting, which it does not when `out_of_time`.
  Answer Poll(bool out_of_time);
  // Of the latest answer, in the policy's order.
  const JointValues& targets_rad() const { return runner_.targets_rad(); }

 private:
  BoundPolicy(PolicySource source, ControlPath path);

  PolicySource source_;
  ControlPath path_;
  Sha256Text sha256_{};
  std::vector<BoundJoint> joints_;
  ImuMounting imu_;
  PolicyRunner runner_;
  std::span<const float> local_action_;
  uint64_t sequence_ = 0;
  bool server_is_behind_ = false;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_BOUND_POLICY_H_
