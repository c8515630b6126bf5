#include "actor/env/sensors.h"

namespace stride {

namespace {

// A sample's rows: orientation, velocity and spin, then the driven joints' angles and speeds.
constexpr int kVelocity = 4, kSpin = 7, kJoints = 10;

std::array<std::span<const Lanes>, 5> PartsOf(const Motion& motion, int joints) {
  return {motion.world_from_base, motion.velocity_world_m_s, motion.spin_base_rad_s,
          std::span(motion.joints_rad).first(joints), std::span(motion.joints_rad_s).first(joints)};
}

Lanes4 Normalized(const Lanes4& q) {
  const Lanes scale = Lanes::Map([](float square) { return 1 / std::sqrt(square); },
                                 q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  return {q[0] * scale, q[1] * scale, q[2] * scale, q[3] * scale};
}

}  // namespace

Sensors::Sensors(const RobotModel& robot, double longest_delay_s)
    : robot_(robot),
      recent_(kJoints + 2 * robot.driven, longest_delay_s / robot.timestep_s()),
      delayed_(recent_.Sample(0).size()) {}

void Sensors::Reset(int lane, const v1::Randomization& ranges, Random random,
                    const Motion& motion) {
  delay_s_[lane] = Draw(ranges.sensor_delay_ms(), random) / 1000;
  for (Lanes& bias : gyro_bias_rad_s_) bias[lane] = Draw(ranges.gyro_bias_rad_s(), random);
  for (Lanes& half : half_tilt_rad_) half[lane] = Draw(ranges.imu_tilt_bias_rad(), random) / 2;
  Lanes* newest = recent_.Sample(0).data();
  for (const auto part : PartsOf(motion, robot_.driven)) {
    for (const Lanes& row : part) (*newest++)[lane] = row[lane];
  }
  recent_.Settle(lane);
}

void Sensors::Record(int substep, const Motion& motion) {
  // Earlier samples would be dropped before they are read.
  if (robot_.substeps - substep > recent_.depth()) return;
  auto newest = recent_.Advance().begin();
  for (const auto part : PartsOf(motion, robot_.driven))
    newest = std::ranges::copy(part, newest).out;
}

void Sensors::Read(const SensorBatch& exact, std::span<const Motor> motors, SensorBatch* sensed) {
  if (recent_.depth() > 1) recent_.Read(delay_s_ * (1 / robot_.timestep_s()), delayed_);
  const Lanes* rows = recent_.depth() > 1 ? delayed_.data() : recent_.Sample(0).data();
  const Lanes4 orientation = Normalized({rows[0], rows[1], rows[2], rows[3]});
  const auto& [w, x, y, z] = orientation;
  const auto& [roll, pitch] = half_tilt_rad_;
  sensed->world_from_base = Normalized({w - x * roll - y * pitch, x + w * roll - z * pitch,
                                        y + w * pitch + z * roll, z + x * pitch - y * roll});
  const Lanes3 velocity_world_m_s{rows[kVelocity], rows[kVelocity + 1], rows[kVelocity + 2]};
  sensed->linear_velocity_base_m_s = Unrotated(orientation, velocity_world_m_s);
  for (int axis = 0; axis < 3; ++axis) {
    sensed->angular_velocity_base_rad_s[axis] = rows[kSpin + axis] + gyro_bias_rad_s_[axis];
    // The position is as old as the other readings.
    sensed->position_world_m[axis] =
        exact.position_world_m[axis] - velocity_world_m_s[axis] * delay_s_;
  }
  sensed->com_base_m = exact.com_base_m;
  sensed->soles_base_m = exact.soles_base_m;
  for (int j = 0; j < robot_.driven; ++j) {
    sensed->joint_positions_rad[j] = rows[kJoints + j] + motors[j].encoder_offset_rad;
    sensed->joint_velocities_rad_s[j] = rows[kJoints + robot_.driven + j];
  }
}

void Sensors::Transfer(LaneArchive& archive) {
  archive.Rows(delay_s_, gyro_bias_rad_s_, half_tilt_rad_);
  recent_.Transfer(archive, robot_.substeps);
}

}  // namespace stride
