#ifndef STRIDE_COMMON_POLICY_SENSOR_BATCH_H_
#define STRIDE_COMMON_POLICY_SENSOR_BATCH_H_

#include "common/lanes/lanes.h"
#include "common/policy/sensor_frame.h"

namespace stride {

// A SensorFrame for each robot of a batch. An estimate that a robot lacks is zero.
struct SensorBatch {
  void Set(int lane, const SensorFrame& frame, int joints) {
    SetLane(world_from_base, lane, frame.world_from_base.Normalized());
    SetLane(angular_velocity_base_rad_s, lane, frame.angular_velocity_base_rad_s);
    SetLane(std::span(joint_positions_rad).first(joints), lane, frame.joint_positions_rad);
    SetLane(std::span(joint_velocities_rad_s).first(joints), lane, frame.joint_velocities_rad_s);
    SetLane(linear_velocity_base_m_s, lane, frame.linear_velocity_base_m_s.value_or(Vector3{}));
    SetLane(position_world_m, lane, frame.position_world_m.value_or(Vector3{}));
    const BodyPoints points = frame.body_points.value_or(BodyPoints{});
    SetLane(com_base_m, lane, points.com_base_m);
    for (int foot = 0; foot < 2; ++foot)
      SetLane(soles_base_m[foot], lane, points.soles_base_m[foot]);
  }

  // Of unit length.
  Lanes4 world_from_base;
  Lanes3 angular_velocity_base_rad_s, linear_velocity_base_m_s, position_world_m, com_base_m;
  std::array<Lanes3, 2> soles_base_m;
  std::array<Lanes, kMaxJoints> joint_positions_rad, joint_velocities_rad_s;
};

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_SENSOR_BATCH_H_
