#include "common/inputs.h"

#include <algorithm>
#include <cmath>

namespace stride {
namespace {

using In = const InputSources&;
using Out = std::span<float>;

void Copy(const auto& values, Out out) { std::copy_n(values.begin(), out.size(), out.begin()); }

constexpr InputKind kInputs[] = {
    {"base_lin_vel", InputShape::kVector,
     [](In in, Out out) { Copy(in.sensors.linear_velocity_base_m_s.value_or(Vector3{}), out); },
     true},
    {"base_ang_vel", InputShape::kAngularVector,
     [](In in, Out out) { Copy(in.sensors.angular_velocity_base_rad_s, out); }},
    {"base_lin_vel_world", InputShape::kVector,
     [](In in, Out out) {
       Copy(in.sensors.world_from_base.Normalized().BodyToWorld(
                in.sensors.linear_velocity_base_m_s.value_or(Vector3{})),
            out);
     },
     true},
    {"base_ang_vel_world", InputShape::kAngularVector,
     [](In in, Out out) {
       Copy(in.sensors.world_from_base.Normalized().BodyToWorld(
                in.sensors.angular_velocity_base_rad_s),
            out);
     }},
    {"projected_gravity", InputShape::kVector,
     [](In in, Out out) { Copy(in.sensors.world_from_base.Normalized().Down(), out); }},
    {"command", InputShape::kCommand,
     [](In in, Out out) {
       Copy(Vector3{in.command.vx_m_s, in.command.vy_m_s, in.command.yaw_rate_rad_s}, out);
     }},
    {"joint_pos", InputShape::kJoints,
     [](In in, Out out) {
       for (size_t j = 0; j < out.size(); ++j) {
         out[j] = in.sensors.joint_positions_rad[j] - in.interface.joints(j).rest_rad();
       }
     }},
    {"joint_vel", InputShape::kJoints,
     [](In in, Out out) { Copy(in.sensors.joint_velocities_rad_s, out); }},
    {"actions", InputShape::kJoints,
     [](In in, Out out) { Copy(in.memory.previous_action(), out); }},
    {"gait_phase", InputShape::kClock,
     [](In in, Out out) {
       out[0] = std::sin(kTwoPi * in.memory.phase());
       out[1] = std::cos(kTwoPi * in.memory.phase());
     }},
};

}  // namespace

int SizeOf(InputShape shape, int joints) {
  switch (shape) {
    case InputShape::kScalar:
      return 1;
    case InputShape::kFeet:
    case InputShape::kClock:
      return 2;
    case InputShape::kJoints:
      return joints;
    default:
      return 3;
  }
}

std::span<const InputKind> InputKinds() { return kInputs; }

}  // namespace stride
