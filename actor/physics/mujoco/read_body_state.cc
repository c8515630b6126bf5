#include "actor/physics/mujoco/read_body_state.h"

#include <bitset>

namespace stride {

namespace {

void ReadContacts(const MujocoScene& simulator, BodyState* truth) {
  const mjModel& model = *simulator.model();
  const mjData& data = *simulator.data();
  const std::vector<BodyKind>& kinds = simulator.robot().kinds;
  for (FootBodyState& foot : truth->feet) {
    foot.force_world_n = {};
    foot.slip_times_force_w = 0;
  }
  truth->trunk_on_ground = truth->body_on_ground = truth->self_collision = false;
  const auto is_ground = [](BodyKind kind) {
    return kind == BodyKind::kGround || kind == BodyKind::kTread;
  };
  std::bitset<256> penalized;
  for (int c = 0; c < data.ncon; ++c) {
    const mjContact& contact = data.contact[c];
    if (contact.efc_address < 0) continue;
    for (int side = 0; side < 2; ++side) {
      const int body = model.geom_bodyid[contact.geom[side]];
      const BodyKind kind = kinds[body];
      if (kind == BodyKind::kPenalized) penalized.set(body % penalized.size());
      const BodyKind other = kinds[model.geom_bodyid[contact.geom[1 - side]]];
      truth->self_collision |= !is_ground(kind) && !is_ground(other);
      if (!is_ground(other)) continue;
      if (kind == BodyKind::kLeftFoot || kind == BodyKind::kRightFoot) {
        mjtNum local[6], on_second[3];
        mj_contactForce(&model, &data, c, local);
        mju_mulMatTVec3(on_second, contact.frame, local);
        FootBodyState& foot = truth->feet[kind == BodyKind::kRightFoot];
        mju_addToScl3(foot.force_world_n.data(), on_second, side == 1 ? 1 : -1);
        // The rows of a friction pyramid are the normal plus and minus friction times each tangent.
        const mjtNum* edges = data.efc_vel + contact.efc_address;
        foot.slip_times_force_w += local[0] *
                                   PlanarNorm({edges[0] - edges[1], edges[2] - edges[3], 0}) /
                                   (2 * contact.friction[0]);
      } else {
        truth->body_on_ground |= other == BodyKind::kGround || kind == BodyKind::kTrunk;
        truth->trunk_on_ground |= kind == BodyKind::kTrunk;
      }
    }
  }
  truth->penalized_links_in_contact = static_cast<int>(penalized.count());
}

void ReadBase(const mjData& data, BodyState* truth) {
  const Quaternion orientation = QuaternionAt(data.qpos + 3);
  const Vector3 velocity_world_m_s = VectorAt(data.qvel), spin_rad_s = VectorAt(data.qvel, 1);
  truth->position_world_m = VectorAt(data.qpos);

  truth->yaw_rad = orientation.YawRad();
  truth->down_base = orientation.Down();
  truth->velocity_base_m_s = orientation.WorldToBody(velocity_world_m_s);
  truth->velocity_yaw_m_s = Yawed(velocity_world_m_s, -truth->yaw_rad);
  truth->yaw_rate_world_rad_s = -mju_dot3(truth->down_base.data(), spin_rad_s.data());
  truth->exact.world_from_base = orientation;
  truth->exact.position_world_m = truth->position_world_m;
  truth->exact.angular_velocity_base_rad_s = spin_rad_s;
  truth->exact.linear_velocity_base_m_s = truth->velocity_base_m_s;
}

}  // namespace

void ReadBodyState(const MujocoScene& simulator, BodyState* truth) {
  const RobotModel& robot = simulator.robot();
  mjData& data = *simulator.data();
  ReadContacts(simulator, truth);
  ReadBase(data, truth);
  truth->height_m = truth->position_world_m[2] - simulator.GroundHeightM(truth->position_world_m);
  for (int j = 0; const JointSpec& joint : robot.joints) {
    truth->exact.joint_positions_rad[j] = data.qpos[joint.qpos_index];
    truth->exact.joint_velocities_rad_s[j++] = data.qvel[joint.dof_index];
  }
  const std::array before_m{VectorAt(data.xpos, robot.feet[0]), VectorAt(data.xpos, robot.feet[1])};
  mj_kinematics(simulator.model(), &data);
  for (int f = 0; f < 2; ++f) {
    FootBodyState& foot = truth->feet[f];
    foot.position_world_m = VectorAt(data.xpos, robot.feet[f]);
    for (int axis = 0; axis < 3; ++axis) {
      foot.velocity_world_m_s[axis] =
          (foot.position_world_m[axis] - before_m[f][axis]) / simulator.model()->opt.timestep;
    }
    foot.yaw_rad = QuaternionAt(data.xquat, robot.feet[f]).YawRad();
    foot.height_m = foot.position_world_m[2] - simulator.GroundHeightM(foot.position_world_m);
    foot.clearance_m = simulator.ClearanceM(f);
    foot.sole_world_m = simulator.SoleM(f);
    truth->knees_world_m[f] = VectorAt(data.xpos, robot.knees[f]);
  }
  truth->exact.body_points = simulator.Points();
  const auto& [left, right] = truth->feet;
  if (robot.treads > 0)
    truth->height_m =
        truth->position_world_m[2] - std::min(left.sole_world_m[2], right.sole_world_m[2]);
}

}  // namespace stride
