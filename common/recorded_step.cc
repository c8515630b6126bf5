#include "common/recorded_step.h"

#include <algorithm>
#include <cmath>

#include "common/numbers.h"

namespace stride {

void RecordInputs(const SensorFrame& sensors, const Command& command, int joints,
                  v1::RecordedStep* step) {
  const Quaternion& q = sensors.world_from_base;
  Assign(step->mutable_orientation_wxyz(), std::array{q.w, q.x, q.y, q.z});
  Assign(step->mutable_angular_velocity_rad_s(), sensors.angular_velocity_base_rad_s);
  if (sensors.linear_velocity_base_m_s) {
    Assign(step->mutable_linear_velocity_m_s(), *sensors.linear_velocity_base_m_s);
  }
  Assign(step->mutable_joint_positions_rad(), std::span(sensors.joint_positions_rad).first(joints));
  Assign(step->mutable_joint_velocities_rad_s(),
         std::span(sensors.joint_velocities_rad_s).first(joints));
  ToProto(command, step->mutable_command());
}

absl::StatusOr<SensorFrame> RecordedSensors(const v1::RecordedStep& step, int joints) {
  const auto& q = step.orientation_wxyz();
  const auto& velocity = step.linear_velocity_m_s();
  if (q.size() != 4 || step.angular_velocity_rad_s_size() != 3 ||
      (!velocity.empty() && velocity.size() != 3) || step.joint_positions_rad_size() != joints ||
      step.joint_velocities_rad_s_size() != joints) {
    return Invalid("a recorded step has the wrong shape");
  }
  SensorFrame sensors;
  sensors.world_from_base = {q[0], q[1], q[2], q[3]};
  std::ranges::copy(step.angular_velocity_rad_s(), sensors.angular_velocity_base_rad_s.begin());
  if (!velocity.empty()) sensors.linear_velocity_base_m_s = {velocity[0], velocity[1], velocity[2]};
  std::ranges::copy(step.joint_positions_rad(), sensors.joint_positions_rad.begin());
  std::ranges::copy(step.joint_velocities_rad_s(), sensors.joint_velocities_rad_s.begin());
  return sensors;
}

absl::StatusOr<double> LargestReplayDifferenceRad(
    const Policy& policy, const google::protobuf::RepeatedPtrField<v1::RecordedStep>& steps) {
  const int joints = policy.path().joints();
  PolicyRunner runner(policy);
  double largest_rad = 0;
  for (const v1::RecordedStep& step : steps) {
    ABSL_ASSIGN_OR_RETURN(const SensorFrame sensors, RecordedSensors(step, joints));
    if (step.targets_rad_size() != joints) return Invalid("a recorded step lacks targets");
    const JointValues& targets_rad = runner.Step(sensors, FromProto(step.command()));
    for (int j = 0; j < joints; ++j) {
      const double difference_rad = std::abs(targets_rad[j] - step.targets_rad(j));
      if (std::isnan(difference_rad)) return difference_rad;
      largest_rad = std::max(largest_rad, difference_rad);
    }
  }
  return largest_rad;
}

}  // namespace stride
