#include "actor/physics/mujoco/mujoco_scene.h"

#include <algorithm>

namespace stride {

MujocoScene::MujocoScene(const RobotModel& robot)
    : robot_(robot),
      model_(mj_copyModel(nullptr, robot.nominal.get())),
      data_(mj_makeData(model_.get())) {}

void MujocoScene::SetParameters(const PhysicsParameters& parameters, int lane) {
  const mjModel& nominal = *robot_.nominal;
  mjModel& m = *model_;
  for (int body = 1; body < robot_.bodies_end(); ++body) {
    const double factor = parameters.mass_factors[body][lane];
    m.body_mass[body] = factor * nominal.body_mass[body];
    mju_scl3(m.body_inertia + 3 * body, nominal.body_inertia + 3 * body, factor);
    mju_add3(m.body_ipos + 3 * body, nominal.body_ipos + 3 * body,
             InLane(parameters.com_offsets_m[body], lane).data());
  }
  for (int j = 0; const JointSpec& joint : robot_.joints) {
    m.dof_armature[joint.dof_index] = parameters.rotor_inertias_kg_m2[j][lane];
    m.dof_frictionloss[joint.dof_index] = parameters.joint_frictions_nm[j++][lane];
  }
  for (int geom = 0; geom < m.ngeom; ++geom) {
    if (!robot_.roles[m.geom_bodyid[geom]].ground) continue;
    m.geom_friction[3 * geom] = parameters.ground_friction[lane];
    m.geom_solref[mjNREF * geom] = parameters.ground_time_constant_s[lane];
    m.geom_solref[mjNREF * geom + 1] = parameters.ground_damping_ratio[lane];
  }
  if (robot_.ground.terrain_key) parameters.TerrainOf(lane).SetIn(&m);
  mj_setConst(&m, data());
  mj_resetData(&m, data());
}

void MujocoScene::SetTreads(std::span<const Tread> treads) {
  constexpr double kBuriedM = -100;
  for (int body = robot_.bodies_end(); const Tread& tread : treads) {
    const int mocap = model_->body_mocapid[body];
    std::ranges::copy(tread.IsThere() ? tread.CentreM() : Vector3{0, 0, kBuriedM - 2 * mocap},
                      data_->mocap_pos + 3 * mocap);
    mju_axisAngle2Quat(data_->mocap_quat + 4 * mocap, Vector3{0, 0, 1}.data(), tread.heading_rad);
    model_->geom_size[3 * model_->body_geomadr[body++]] =
        tread.IsThere() ? tread.half_length_m : Tread::kMaxHalfSizeM[0];
  }
}

void MujocoScene::SetMotion(const Motion& motion, int lane) {
  for (int i = 0; i < 3; ++i) {
    data_->qpos[i] = motion.position_world_m[i][lane];
    data_->qvel[i] = motion.velocity_world_m_s[i][lane];
    data_->qvel[3 + i] = motion.spin_base_rad_s[i][lane];
  }
  for (int i = 0; i < 4; ++i) data_->qpos[3 + i] = motion.world_from_base[i][lane];
  for (int j = 0; const JointSpec& joint : robot_.joints) {
    data_->qpos[joint.qpos_index] = motion.joints_rad[j][lane];
    data_->qvel[joint.dof_index] = motion.joints_rad_s[j++][lane];
  }
}

void MujocoScene::SetLoads(const Loads& loads, int lane) {
  for (int j = 0; const JointSpec& joint : robot_.joints)
    data_->qfrc_applied[joint.dof_index] = loads.torques_nm[j++][lane];
  mju_zero(data_->xfrc_applied, 6 * model_->nbody);
  const int body = loads.forced_body[lane];
  if (body == 0) return;
  // MuJoCo applies a force at the centre of mass.
  mj_kinematics(model(), data());
  mjtNum* wrench = data_->xfrc_applied + 6 * body;
  mju_copy3(wrench, InLane(loads.force_world_n, lane).data());
  mju_cross(wrench + 3, Minus(VectorAt(data_->xpos, body), VectorAt(data_->xipos, body)).data(),
            wrench);
  mju_addTo3(wrench + 3, InLane(loads.torque_world_nm, lane).data());
}

void MujocoScene::Show(const PhysicsBatch& batch, int lane) {
  SetTreads(batch.parameters.treads[lane]);
  SetMotion(batch.motion, lane);
  mj_kinematics(model(), data());
}

void MujocoScene::GetMotion(int lane, Motion* motion) const {
  SetLane(motion->position_world_m, lane, data_->qpos);
  SetLane(motion->world_from_base, lane, data_->qpos + 3);
  SetLane(motion->velocity_world_m_s, lane, data_->qvel);
  SetLane(motion->spin_base_rad_s, lane, data_->qvel + 3);
  for (int j = 0; const JointSpec& joint : robot_.joints) {
    motion->joints_rad[j][lane] = data_->qpos[joint.qpos_index];
    motion->joints_rad_s[j++][lane] = data_->qvel[joint.dof_index];
  }
}

void MujocoScene::GetContacts(int lane, Measurements* measured) const {
  std::array<Vector3, 2> forces_n{};
  std::array<double, 2> slips_w{};
  measured->touches[lane] = {};
  for (int c = 0; c < data_->ncon; ++c) {
    const mjContact& contact = data_->contact[c];
    if (contact.efc_address < 0) continue;
    const std::array bodies{model_->geom_bodyid[contact.geom[0]],
                            model_->geom_bodyid[contact.geom[1]]};
    measured->touches[lane].Add(robot_, bodies[0], bodies[1]);
    for (int side = 0; side < 2; ++side) {
      const int foot = robot_.roles[bodies[side]].foot;
      if (foot < 0 || !robot_.roles[bodies[1 - side]].ground) continue;
      mjtNum local[6], on_second[3];
      mj_contactForce(model(), data(), c, local);
      mju_mulMatTVec3(on_second, contact.frame, local);
      mju_addToScl3(forces_n[foot].data(), on_second, side == 1 ? 1 : -1);
      // The rows of a friction pyramid are the normal plus and minus friction times each tangent.
      const mjtNum* edges = data_->efc_vel + contact.efc_address;
      slips_w[foot] += local[0] * PlanarNorm({edges[0] - edges[1], edges[2] - edges[3], 0}) /
                       (2 * contact.friction[0]);
    }
  }
  for (int foot = 0; foot < 2; ++foot)
    SetLane(measured->foot_forces_world_n[foot], lane, forces_n[foot]);
  SetLane(measured->foot_slips_w, lane, slips_w);
}

void MujocoScene::GetPlaces(int lane, Measurements* measured) const {
  // After a step, MuJoCo's kinematics are still those of its start.
  const std::array before_m{VectorAt(data_->xpos, robot_.feet[0]),
                            VectorAt(data_->xpos, robot_.feet[1])};
  mj_kinematics(model(), data());
  mj_comPos(model(), data());
  for (int foot = 0; foot < 2; ++foot) {
    Vector3 velocity_m_s = Minus(VectorAt(data_->xpos, robot_.feet[foot]), before_m[foot]);
    for (double& speed : velocity_m_s) speed /= robot_.timestep_s();
    SetLane(measured->foot_velocities_world_m_s[foot], lane, velocity_m_s);
  }
  const Vector3 base_m = VectorAt(data_->qpos);
  for (int i = 0; const auto& [body, position_body_m] : robot_.probes) {
    SetLane(measured->probes_m[i++], lane,
            Plus(Minus(VectorAt(data_->xpos, body), base_m),
                 QuaternionAt(data_->xquat, body).BodyToWorld(position_body_m)));
  }
  SetLane(measured->com_m, lane, Minus(VectorAt(data_->subtree_com, robot_.base), base_m));
}

}  // namespace stride
