#include "actor/env/randomization.h"

#include <algorithm>
#include <cmath>

namespace stride {

namespace {

constexpr double kContactTimeConstantS = 0.02;
// Half a period of the slopes, so that episodes start on every part of one.
constexpr double kRoughStartWithinM = 4;

// Of the spring and damper that gives back this fraction of an impact's speed.
double DampingRatio(double restitution) {
  if (restitution <= 0) return 1;
  const double logarithm = std::log(restitution);
  return -logarithm / std::hypot(std::numbers::pi, logarithm);
}

void DrawGround(const RobotModel& robot, const v1::Randomization& ranges, Random& random, int lane,
                PhysicsParameters* parameters) {
  parameters->ground_friction[lane] = Draw(ranges.friction(), random);
  const double spring_s = std::max(
      kContactTimeConstantS + Draw(ranges.contact_compliance_s(), random), 2 * robot.timestep_s());
  // MuJoCo's stiffness goes with 1 / (time constant × damping ratio)². A stiffer spring than the
  // time step can follow would add energy, so only the damping may change.
  // An impact is noticed up to a step late, which also adds some: the damping must take that out.
  const double bounciest = 1 - 0.6 * robot.timestep_s() / spring_s;
  const double damping_ratio =
      DampingRatio(std::min(Draw(ranges.restitution(), random), bounciest));
  parameters->ground_time_constant_s[lane] = spring_s / damping_ratio;
  parameters->ground_damping_ratio[lane] = damping_ratio;
  const Terrain terrain = Terrain::Draw(ranges.terrain(), random);
  parameters->terrain_map[lane] = static_cast<float>(terrain.map);
  parameters->terrain_relief_m[lane] = terrain.relief_m;
}

}  // namespace

void DrawPhysics(const RobotModel& robot, const v1::Randomization& ranges, Random random, int lane,
                 PhysicsParameters* parameters) {
  const mjModel& model = *robot.nominal;
  for (int body = 1; body < robot.bodies_end(); ++body) {
    const bool trunk = body == robot.payload;
    parameters->mass_factors[body][lane] =
        trunk ? 1 + Draw(ranges.trunk_added_mass_kg(), random) / model.body_mass[body]
              : Draw(ranges.link_mass_factor(), random);
    for (Lanes& offset_m : parameters->com_offsets_m[body])
      offset_m[lane] =
          Draw(trunk ? ranges.trunk_com_offset_m() : ranges.link_com_offset_m(), random);
  }
  // Damping computed from the last velocity overshoots when the time step is long. This much more
  // rotor inertia turns it into the trapezoidal rule, which is stable at any step and close to what
  // a drive's own fast loop does. A whole step's worth makes it the implicit rule.
  const double excess_s =
      std::max(0.0, robot.timestep_s() - 1 / v1::Physics::default_instance().rate_hz());
  for (int j = 0; const JointSpec& joint : robot.joints) {
    parameters->rotor_inertias_kg_m2[j][lane] =
        model.dof_armature[joint.dof_index] * Draw(ranges.rotor_inertia_factor(), random) +
        joint.kd *
            (joint.driven && robot.control.implicit_damping() ? robot.timestep_s() : excess_s / 2);
    parameters->joint_frictions_nm[j++][lane] =
        model.dof_frictionloss[joint.dof_index] * Draw(ranges.joint_friction_factor(), random);
  }
  DrawGround(robot, ranges, random, lane, parameters);
}

void DrawStart(const RobotModel& robot, const v1::Randomization& ranges, Random random, int lane,
               Motion* motion) {
  SetLane(motion->world_from_base, lane, Quaternion());
  for (int axis = 0; axis < 3; ++axis) {
    const double spread_m = robot.ground.terrain_key ? kRoughStartWithinM : 0,
                 place_m = random.Within(spread_m);
    motion->position_world_m[axis][lane] =
        axis < 2 ? place_m + Draw(ranges.start_position_m(), random) : 0;
    motion->velocity_world_m_s[axis][lane] = Draw(ranges.start_velocity_m_s(), random);
    motion->spin_base_rad_s[axis][lane] = Draw(ranges.start_spin_rad_s(), random);
  }
  for (int j = 0; const JointSpec& joint : robot.joints) {
    double angle_rad = joint.rest_rad;
    if (joint.driven) {
      angle_rad *= Draw(ranges.start_joint_factor(), random);
      angle_rad += Draw(ranges.start_joint_offset_rad(), random);
    }
    motion->joints_rad[j][lane] = std::clamp(angle_rad, joint.min_rad, joint.max_rad);
    motion->joints_rad_s[j++][lane] = 0;
  }
}

}  // namespace stride
