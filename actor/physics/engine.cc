#include "actor/physics/engine.h"

namespace stride {

void Touches::Add(const RobotModel& robot, int body, int other_body) {
  for (const auto& [own, other] : {std::pair{body, other_body}, {other_body, body}}) {
    const BodyRole &role = robot.roles[own], &touched = robot.roles[other];
    if (role.ground) continue;
    if (role.penalized) penalized.set(own % penalized.size());
    self_collision |= !touched.ground;
    trunk_on_ground |= touched.ground && role.trunk;
    body_on_ground |= touched.ground && role.foot < 0 && (role.trunk || !touched.tread);
  }
}

Engine::Engine(std::shared_ptr<const RobotModel> robot) : robot_(std::move(robot)) {
  // Lanes that are never used hold a plausible robot too.
  const Lanes one = Lanes::All(1);
  const size_t joints = robot_->joints.size();
  PhysicsParameters& parameters = batch_.parameters;
  parameters.mass_factors.assign(robot_->bodies_end(), one);
  parameters.com_offsets_m.resize(robot_->bodies_end());
  parameters.rotor_inertias_kg_m2.assign(joints, one);
  parameters.ground_friction = parameters.ground_time_constant_s = parameters.ground_damping_ratio =
      one;
  parameters.treads.fill(std::vector<Tread>(robot_->ground.treads));
  batch_.motion.world_from_base[0] = one;
  for (auto* rows : {&parameters.joint_frictions_nm, &batch_.motion.joints_rad,
                     &batch_.motion.joints_rad_s, &batch_.loads.torques_nm})
    rows->resize(joints);
  batch_.measured.probes_m.resize(robot_->probes.size());
}

void Engine::Reset(LaneMask lanes) {
  Restart(lanes);
  Measurements& measured = batch_.measured;
  for (const int lane : EachLane(lanes)) {
    for (int foot = 0; foot < 2; ++foot) {
      SetLane(measured.foot_velocities_world_m_s[foot], lane, Vector3{});
      SetLane(measured.foot_forces_world_n[foot], lane, Vector3{});
      measured.foot_slips_w[foot][lane] = 0;
    }
    measured.touches[lane] = {};
  }
}

void Engine::Displace(int lane, double up_m, const Vector3& velocity_world_m_s,
                      const Vector3& spin_base_rad_s) {
  Motion& motion = batch_.motion;
  motion.position_world_m[2][lane] += static_cast<float>(up_m);
  SetLane(motion.velocity_world_m_s, lane,
          Plus(InLane(motion.velocity_world_m_s, lane), velocity_world_m_s));
  SetLane(motion.spin_base_rad_s, lane,
          Plus(InLane(motion.spin_base_rad_s, lane), spin_base_rad_s));
}

void Engine::Transfer(LaneArchive& archive) {
  PhysicsParameters& p = batch_.parameters;
  Motion& m = batch_.motion;
  archive.Rows(p.mass_factors, p.com_offsets_m, p.rotor_inertias_kg_m2, p.joint_frictions_nm,
               p.ground_friction, p.ground_time_constant_s, p.ground_damping_ratio, p.terrain_map,
               p.terrain_relief_m, m.position_world_m, m.world_from_base, m.velocity_world_m_s,
               m.spin_base_rad_s, m.joints_rad, m.joints_rad_s);
  float& map = p.terrain_map[archive.lane()];
  if (map >= 0 && map < kTerrainMaps) return;
  archive.Require(false);
  map = 0;
}

}  // namespace stride
