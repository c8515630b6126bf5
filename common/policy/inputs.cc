#include "common/policy/inputs.h"

#include <algorithm>
#include <cmath>

#include "common/policy/reference.h"

namespace stride {
namespace {

using In = const InputSources&;
using Out = std::span<float>;

void Copy(const auto& values, Out out) { std::copy_n(values.begin(), out.size(), out.begin()); }

// From the base, in the yaw frame. A foot that stays has zeros, so that a standing robot does not
// depend on a position estimate that drifts.
void WriteFootsteps(In in, Out out) {
  const double yaw_rad = in.sensors.world_from_base.Normalized().YawRad();
  for (int i = 0; const Footstep& step : in.command.footsteps) {
    const Vector3 at_m =
        Yawed(Minus(step.position_m, in.sensors.position_world_m.value_or(Vector3{})), -yaw_rad);
    const std::array values{at_m[0], at_m[1], at_m[2] + in.interface.stance().height_m(),
                            WrapAngle(step.heading_rad - yaw_rad)};
    Copy(step.lifts ? values : std::array<double, 4>{}, out.subspan(4 * i++, 4));
  }
}

void WriteRollPitch(In in, Out out) {
  const Vector3 down = in.sensors.world_from_base.Normalized().Down();
  Copy(std::array{std::atan2(-down[1], -down[2]), std::asin(std::clamp(down[0], -1.0, 1.0))}, out);
}

ReferenceErrors Errors(In in) {
  return ErrorsFromReference(in.interface, in.sensors, in.command, in.memory.phase());
}

constexpr InputKind kInputs[] = {
    {"base_lin_vel", InputShape::kVector,
     [](In in, Out out) { Copy(in.sensors.linear_velocity_base_m_s.value_or(Vector3{}), out); },
     Estimate::kVelocity},
    {"base_ang_vel", InputShape::kAngularVector,
     [](In in, Out out) { Copy(in.sensors.angular_velocity_base_rad_s, out); }},
    {"base_lin_vel_world", InputShape::kVector,
     [](In in, Out out) {
       Copy(in.sensors.world_from_base.Normalized().BodyToWorld(
                in.sensors.linear_velocity_base_m_s.value_or(Vector3{})),
            out);
     },
     Estimate::kVelocity},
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
    {"roll_pitch", InputShape::kRollPitch, WriteRollPitch},
    {"footsteps", InputShape::kFootsteps, WriteFootsteps, Estimate::kPosition},
    {"footstep_lifts", InputShape::kPair,
     [](In in, Out out) {
       Copy(std::array{in.command.footsteps[0].lifts, in.command.footsteps[1].lifts}, out);
     }},
    {"com_error", InputShape::kVector, [](In in, Out out) { Copy(Errors(in).com_m, out); },
     Estimate::kBodyPoints, true},
    {"feet_error", InputShape::kFeetVectors, [](In in, Out out) { Copy(Errors(in).soles_m, out); },
     Estimate::kBodyPoints, true},
    {"joint_pos_error", InputShape::kJoints,
     [](In in, Out out) { Copy(Errors(in).joints_rad, out); }, Estimate::kNone, true},
    {"joint_vel_error", InputShape::kJoints,
     [](In in, Out out) { Copy(Errors(in).joints_rad_s, out); }, Estimate::kNone, true},
};

}  // namespace

int SizeOf(InputShape shape, int joints) {
  switch (shape) {
    case InputShape::kScalar:
      return 1;
    case InputShape::kFeet:
    case InputShape::kClock:
    case InputShape::kPair:
    case InputShape::kRollPitch:
      return 2;
    case InputShape::kFeetVectors:
      return 6;
    case InputShape::kFootsteps:
      return 8;
    case InputShape::kJoints:
      return joints;
    default:
      return 3;
  }
}

std::span<const InputKind> InputKinds() { return kInputs; }

}  // namespace stride
