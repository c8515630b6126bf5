#include "common/policy/recorded_step.h"

#include <algorithm>
#include <cmath>

#include "common/base/numbers.h"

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
  if (sensors.position_world_m || sensors.body_points)
    RecordEstimates(sensors, step->mutable_estimates());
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
  ABSL_RETURN_IF_ERROR(ReadEstimates(step.estimates(), &sensors));
  return sensors;
}

absl::StatusOr<double> ReplayDifferenceRad(const v1::RecordedStep& step, int joints,
                                           PolicyRunner* runner) {
  ABSL_ASSIGN_OR_RETURN(const SensorFrame sensors, RecordedSensors(step, joints));
  if (step.targets_rad_size() != joints) return Invalid("a recorded step lacks targets");
  const JointValues& targets_rad = runner->Step(sensors, FromProto(step.command()));
  double largest_rad = 0;
  for (int j = 0; j < joints; ++j) {
    const double difference_rad = std::abs(targets_rad[j] - step.targets_rad(j));
    if (std::isnan(difference_rad)) return Invalid("a recorded step is not finite");
    largest_rad = std::max(largest_rad, difference_rad);
  }
  return largest_rad;
}

void RecordEstimates(const SensorFrame& sensors, v1::Estimates* estimates) {
  estimates->Clear();
  if (sensors.position_world_m)
    Assign(estimates->mutable_position_world_m(), *sensors.position_world_m);
  if (!sensors.body_points) return;
  Assign(estimates->mutable_com_base_m(), sensors.body_points->com_base_m);
  Assign(estimates->mutable_left_sole_base_m(), sensors.body_points->soles_base_m[0]);
  Assign(estimates->mutable_right_sole_base_m(), sensors.body_points->soles_base_m[1]);
}

absl::Status ReadEstimates(const v1::Estimates& estimates, SensorFrame* sensors) {
  const auto vector = [](const auto& values) { return Vector3{values[0], values[1], values[2]}; };
  const int position = estimates.position_world_m_size(), points = estimates.com_base_m_size();
  if ((position != 0 && position != 3) || (points != 0 && points != 3) ||
      estimates.left_sole_base_m_size() != points || estimates.right_sole_base_m_size() != points) {
    return Invalid("an estimate is x, y and z, and com_base_m goes with both soles");
  }
  if (position > 0) sensors->position_world_m = vector(estimates.position_world_m());
  if (points > 0) {
    sensors->body_points = {
        vector(estimates.com_base_m()),
        {vector(estimates.left_sole_base_m()), vector(estimates.right_sole_base_m())}};
  }
  return absl::OkStatus();
}

}  // namespace stride
