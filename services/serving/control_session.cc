#include "services/serving/control_session.h"

#include <bitset>

#include "absl/strings/str_join.h"
#include "common/base/numbers.h"
#include "common/footsteps/plan.h"
#include "common/policy/recorded_step.h"
#include "common/policy/trained_ranges.h"

namespace stride {

namespace {

// A longer silence is not a walk any more.
constexpr uint64_t kMaxGapSteps = 1000;

Vector3 VectorOf(const v1::BaseVector& vector) { return {vector.x(), vector.y(), vector.z()}; }

absl::StatusOr<Command> CommandOf(const v1::Command& given, const SensorFrame& sensors,
                                  const Policy& policy) {
  const Command asked = FromProto(given);
  const v1::TrainedRanges& trained = policy.description().trained();
  if (!AllSane(std::array{asked.vx_m_s, asked.vy_m_s, asked.yaw_rate_rad_s}))
    return Invalid("command is not finite");
  if (asked.HasFootsteps() && !policy.interface().has_stance())
    return Invalid("this policy takes no footsteps");
  if (!IsNearFootsteps(asked, sensors.position_world_m.value_or(Vector3{}),
                       policy.interface().stance(), trained.steps()))
    return Invalid("a footstep is out of the robot's reach");
  return HoldToTrained(asked, trained);
}

void AddTarget(const v1::PolicyJoint& joint, double target_rad, v1::ControlResponse* response) {
  v1::JointTarget* target = response->add_joints();
  target->set_name(joint.name());
  target->set_target_rad(target_rad);
  target->set_kp(joint.kp());
  target->set_kd(joint.kd());
  target->set_torque_limit_nm(joint.torque_limit_nm());
}

}  // namespace

v1::PolicySummary SummaryOf(const Policy& policy) {
  v1::PolicySummary summary;
  summary.set_sha256(policy.sha256());
  *summary.mutable_interface() = policy.interface();
  *summary.mutable_trained() = policy.description().trained();
  if (policy.description().has_verdict())
    *summary.mutable_verdict() = policy.description().verdict();
  *summary.mutable_origin() = policy.description().origin();
  return summary;
}

ControlSession::ControlSession(std::shared_ptr<const Policy> policy)
    : policy_(std::move(policy)), runner_(policy_->Runner()) {
  for (int j = 0; const v1::PolicyJoint& joint : policy_->interface().joints())
    joints_.push_back({&joint, j++});
}

absl::Status ControlSession::Handle(const v1::ControlRequest& request,
                                    v1::ControlResponse* response) {
  response->Clear();
  response->set_sequence(request.sequence());
  if (request.has_readings()) {
    ABSL_ASSIGN_OR_RETURN(Readings readings, ReadingsOf(request.readings()));
    SensorFrame& sensors = readings.sensors;
    ABSL_RETURN_IF_ERROR(CheckContinuity(request));
    ABSL_ASSIGN_OR_RETURN(Command command, CommandOf(request.command(), sensors, *policy_));
    ABSL_RETURN_IF_ERROR(Watch(request, &readings));
    if (monitor_.caution()) command = {.footsteps = command.footsteps};
    // A robot that sends its memory is under way, and has turned its readings itself.
    if (request.restart() || (!last_sequence_ && !request.has_memory()))
      start_frame_ = {policy_->path(), sensors};
    start_frame_.Apply(&sensors, &command);
    CatchUp(request, sensors, command);
    last_sequence_ = request.sequence();
    const ControlPath& path = policy_->path();
    const std::span<const float> action = runner_.Decide(sensors, command);
    if (!AllSane(action)) return Invalid("the policy gives no finite action for these readings");
    const JointValues& targets_rad = runner_.Act(action);
    for (const auto& [joint, j] : joints_) {
      asked_.joints[j] = {targets_rad[j], joint->kp(), joint->kd(), joint->torque_limit_nm()};
      AddTarget(*joint, targets_rad[j], response);
    }
    for (const v1::PolicyJoint& joint : path.interface().frozen_joints())
      AddTarget(joint, joint.rest_rad(), response);
    runner_.CopyAction(Sized(response->mutable_action(), path.joints()).data());
  }
  if (!std::exchange(introduced_, true)) *response->mutable_summary() = SummaryOf(*policy_);
  return absl::OkStatus();
}

absl::Status ControlSession::Watch(const v1::ControlRequest& request, Readings* readings) {
  const bool begins = request.restart() || !last_sequence_;
  const uint64_t periods =
      begins ? 1 : std::min(request.sequence() - *last_sequence_, kMaxGapSteps);
  readings->time_s = time_s_ + periods * policy_->interface().control_dt_s();
  ReadingsMonitor monitor = begins ? ReadingsMonitor(options_) : monitor_;
  if (const auto [fault, joint] =
          monitor.Check(*readings, readings->time_s, joints_, begins ? MotorCommands() : asked_,
                        /*running=*/true);
      fault != Fault::kNone)
    return Invalid("damp the robot: ", NameOf(fault),
                   joint < 0 ? "" : " of " + joints_[joint].spec->name());
  monitor_ = monitor;
  time_s_ = readings->time_s;
  return absl::OkStatus();
}

absl::StatusOr<Readings> ControlSession::ReadingsOf(const v1::Readings& readings) const {
  const auto& joints = policy_->interface().joints();
  const v1::Orientation& orientation = readings.orientation();
  Readings result{.torques_nm = JointValues(), .temperatures_c = JointValues()};
  if (readings.has_battery_fraction()) result.battery_fraction = readings.battery_fraction();
  SensorFrame& sensors = result.sensors;
  sensors.world_from_base = {orientation.w(), orientation.x(), orientation.y(), orientation.z()};
  sensors.angular_velocity_base_rad_s = VectorOf(readings.angular_velocity_rad_s());
  if (!readings.has_angular_velocity_rad_s()) return Invalid("angular_velocity_rad_s is missing");
  if (readings.has_linear_velocity_m_s())
    sensors.linear_velocity_base_m_s = VectorOf(readings.linear_velocity_m_s());
  ABSL_RETURN_IF_ERROR(ReadEstimates(readings.estimates(), &sensors));
  if (const std::string_view missing = policy_->path().MissingEstimate(sensors); !missing.empty())
    return Invalid("this policy needs ", missing);
  if (const std::string_view part = sensors.ImpossiblePart(0); !part.empty())
    return Invalid("impossible ", part);

  std::bitset<kMaxJoints> seen;
  for (const v1::JointReading& reading : readings.joints()) {
    const int j = static_cast<int>(
        std::ranges::find(joints, reading.name(), &v1::PolicyJoint::name) - joints.begin());
    if (j == joints.size()) continue;
    if (seen[j]) return Invalid("joint '", reading.name(), "' is given twice");
    if (!AllWithin(std::array{reading.position_rad(), reading.velocity_rad_s()}, kLargestReading)) {
      return Invalid("joint '", reading.name(), "' has a value that is huge or not a number");
    }
    seen[j] = true;
    sensors.joint_positions_rad[j] = reading.position_rad();
    sensors.joint_velocities_rad_s[j] = reading.velocity_rad_s();
    (*result.torques_nm)[j] = reading.torque_nm();
    (*result.temperatures_c)[j] = reading.temperature_c();
    result.fault_codes[j] = reading.fault_code();
  }
  std::vector<std::string_view> missing;
  for (int j = 0; j < joints.size(); ++j) {
    if (!seen[j]) missing.push_back(joints[j].name());
  }
  if (!missing.empty()) return Invalid("missing joints: ", absl::StrJoin(missing, ", "));
  return result;
}

absl::Status ControlSession::CheckContinuity(const v1::ControlRequest& request) const {
  const ControlPath& path = policy_->path();
  const auto is_action = [&](const auto& values) {
    return values.size() == path.joints() &&
           AllWithin(values, static_cast<float>(path.interface().action_clip()));
  };
  if (last_sequence_ && request.sequence() <= *last_sequence_) {
    return Invalid("sequence must rise: ", request.sequence(), " came after ", *last_sequence_);
  }
  if (last_sequence_ && request.sequence() - *last_sequence_ > kMaxGapSteps && !request.restart() &&
      !request.has_memory()) {
    return Invalid("sequence jumped by more than ", kMaxGapSteps, "; set restart");
  }
  if (!request.applied_action().empty() && !is_action(request.applied_action())) {
    return Invalid("applied_action is not ", path.joints(), " numbers within the policy's clip");
  }
  const v1::ControlMemory& memory = request.memory();
  if (request.has_memory() &&
      (memory.history_size() != path.input_size() || !AllSane(memory.history()) ||
       !is_action(memory.previous_action()) || !(memory.phase() >= 0 && memory.phase() < 1))) {
    return Invalid("memory does not fit the policy");
  }
  return absl::OkStatus();
}

void ControlSession::CatchUp(const v1::ControlRequest& request, const SensorFrame& sensors,
                             const Command& command) {
  if (request.restart()) return runner_.Reset();
  if (request.has_memory()) return runner_.stepper().Load(0, request.memory());
  if (!request.applied_action().empty())
    runner_.stepper().SetAction(0, View(request.applied_action()));
  std::vector<float> held_action(policy_->path().joints());
  runner_.CopyAction(held_action.data());
  for (uint64_t missed = last_sequence_ ? request.sequence() - *last_sequence_ - 1 : 0; missed > 0;
       --missed) {
    runner_.Decide(sensors, command);
    runner_.Act(held_action);
  }
}

}  // namespace stride
