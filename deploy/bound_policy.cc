#include "deploy/bound_policy.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "common/base/numbers.h"
#include "common/policy/trained_ranges.h"

namespace stride {

absl::StatusOr<std::unique_ptr<BoundPolicy>> BoundPolicy::Create(
    PolicySource source, std::span<const std::string> hardware_joints,
    const ControllerOptions& options) {
  ABSL_ASSIGN_OR_RETURN(ControlPath path, ControlPath::Create(source.interface));
  ABSL_RETURN_IF_ERROR(CheckRanges(source.trained));
  if (source.local == nullptr ? source.link == nullptr : source.local->sha256() != source.sha256) {
    return Invalid("a policy needs a link to a server, or a local copy with its checksum");
  }
  ABSL_RETURN_IF_ERROR(
      options.allow_unproven_policy
          ? absl::OkStatus()
          : CheckProven(source.verdict, "ControllerOptions::allow_unproven_policy"));
  const double wait_ms = 1000 * ReplyWaitS(options, source.interface),
               trained_ms = source.trained.max_actuation_delay_ms();
  if (source.link != nullptr && wait_ms > trained_ms + 1e-9) {
    return absl::FailedPreconditionError(
        absl::StrCat("query mode delays an action by up to ", wait_ms,
                     " ms, but this policy was trained with at most ", trained_ms,
                     " ms; run it locally, or lower reply_deadline_s"));
  }
  std::unique_ptr<BoundPolicy> bound(new BoundPolicy(std::move(source), std::move(path)));
  const v1::PolicyInterface& interface = bound->path_.interface();
  std::vector<BoundJoint>& joints = bound->joints_;
  joints.resize(hardware_joints.size());
  std::vector<std::string> missing, unknown;
  const auto match = [&](const v1::PolicyJoint& spec, int index) {
    const auto found = std::ranges::find(hardware_joints, spec.name());
    if (found != hardware_joints.end()) {
      joints[found - hardware_joints.begin()] = {&spec, index};
    } else if (index >= 0 || std::ranges::count(options.absent_joints, spec.name()) == 0) {
      missing.push_back(spec.name());
    }
  };
  for (int j = 0; j < interface.joints_size(); ++j) match(interface.joints(j), j);
  for (const v1::PolicyJoint& spec : interface.frozen_joints()) match(spec, -1);
  for (size_t h = 0; h < joints.size(); ++h) {
    if (joints[h].spec == nullptr) unknown.push_back(hardware_joints[h]);
  }
  if (!missing.empty() || !unknown.empty()) {
    return Invalid("the policy's joints are not the robot's. The robot lacks [",
                   absl::StrJoin(missing, ", "), "]; unknown to the policy, or repeated: [",
                   absl::StrJoin(unknown, ", "), "]");
  }
  bound->imu_ = ImuMounting(interface, hardware_joints);
  return bound;
}

BoundPolicy::BoundPolicy(PolicySource source, ControlPath path)
    : source_(std::move(source)),
      path_(std::move(path)),
      runner_(path_, source_.local == nullptr ? nullptr : &source_.local->network()) {
  source_.sha256.copy(sha256_.data(), sha256_.size());
}

SensorFrame BoundPolicy::InPolicyOrder(const SensorFrame& sensors) const {
  SensorFrame ordered = sensors;
  for (size_t h = 0; h < joints_.size(); ++h) {
    if (joints_[h].index < 0) continue;
    ordered.joint_positions_rad[joints_[h].index] = sensors.joint_positions_rad[h];
    ordered.joint_velocities_rad_s[joints_[h].index] = sensors.joint_velocities_rad_s[h];
  }
  return ordered;
}

void BoundPolicy::KeepWarm() {
  if (source_.link == nullptr) return;
  source_.link->queries.draft().policy = sha256_;
  source_.link->queries.draft().sequence = 0;
  source_.link->Send();
}

void BoundPolicy::Ask(const SensorFrame& sensors, const Command& command, uint64_t sequence,
                      bool restart) {
  if (restart) runner_.Reset();
  sequence_ = sequence;
  if (source_.link != nullptr) {
    Query& query = source_.link->queries.draft();
    query.policy = sha256_;
    query.sequence = sequence;
    query.restart = restart;
    query.sensors = sensors;
    query.command = command;
    runner_.CopyAction(query.applied_action.data());
    query.has_memory = server_is_behind_;
    if (query.has_memory) runner_.stepper().Save(0, &query.memory);
    source_.link->Send();
  }
  local_action_ = runner_.Decide(sensors, command);
}

BoundPolicy::Answer BoundPolicy::Poll(bool out_of_time) {
  if (source_.link != nullptr) {
    Mailbox<Reply>& replies = source_.link->replies;
    server_is_behind_ = true;
    if (replies.Fetch() && replies.latest().sequence == sequence_) {
      const auto action = std::span(replies.latest().action).first(path_.joints());
      if (AllSane(action)) {
        server_is_behind_ = false;
        runner_.Act(action);
        return Answer::kServer;
      }
    }
    if (!out_of_time) return Answer::kWaiting;
  }
  if (source_.local == nullptr || !AllSane(local_action_)) return Answer::kNone;
  runner_.Act(local_action_);
  return source_.link == nullptr ? Answer::kLocal : Answer::kCovered;
}

}  // namespace stride
