#include "actor/env/randomization.h"

#include <algorithm>
#include <cmath>

#include "common/base/numbers.h"

namespace stride {

namespace {

constexpr double kContactTimeConstantS = 0.02;

// Of the spring and damper that gives back this fraction of an impact's speed.
double DampingRatio(double restitution) {
  if (restitution <= 0) return 1;
  const double logarithm = std::log(restitution);
  return -logarithm / std::hypot(std::numbers::pi, logarithm);
}

void DrawMasses(const v1::Randomization& ranges, Random& random, const RobotModel& robot,
                mjModel* model, v1::SimulationState* state) {
  state->set_added_mass_kg(Draw(ranges.trunk_added_mass_kg(), random));
  for (int body = 1; body < model->nbody - robot.treads; ++body) {
    const bool trunk = body == robot.base;
    const double factor = trunk ? 1 + state->added_mass_kg() / model->body_mass[body]
                                : Draw(ranges.link_mass_factor(), random);
    model->body_mass[body] *= factor;
    for (int i = 3 * body; i < 3 * body + 3; ++i) {
      model->body_inertia[i] *= factor;
      model->body_ipos[i] +=
          Draw(trunk ? ranges.trunk_com_offset_m() : ranges.link_com_offset_m(), random);
    }
  }
}

}  // namespace

void DrawRobot(const v1::Randomization& ranges, Random& random, MujocoScene* simulator,
               v1::SimulationState* state) {
  simulator->UseNominalModel();
  DrawMasses(ranges, random, simulator->robot(), simulator->model(), state);
  state->set_friction(Draw(ranges.friction(), random));
  const double compliance_s = Draw(ranges.contact_compliance_s(), random);
  simulator->SetGround(state->friction(), kContactTimeConstantS + compliance_s,
                       DampingRatio(Draw(ranges.restitution(), random)));
  if (simulator->robot().terrain) {
    const Terrain::Place place = Terrain::Draw(ranges.terrain(), random);
    simulator->SetRelief(place.relief_m);
    state->set_home_x_m(place.home_x_m);
  }
  simulator->FinishEdits(state->mutable_model());

  const auto fill = [&](auto* field, size_t size, const auto& range) {
    for (float& value : Sized(field, size)) value = Draw(range, random);
  };
  const size_t joints = simulator->robot().joints.size();
  fill(state->mutable_kp_factors(), joints, ranges.kp_factor());
  fill(state->mutable_kd_factors(), joints, ranges.kd_factor());
  fill(state->mutable_strength_factors(), joints, ranges.motor_strength_factor());
  fill(state->mutable_encoder_offsets_rad(), joints, ranges.encoder_offset_rad());
  fill(state->mutable_gyro_bias_rad_s(), 3, ranges.gyro_bias_rad_s());
  fill(state->mutable_imu_tilt_bias_rad(), 2, ranges.imu_tilt_bias_rad());
  state->set_actuation_delay_s(Draw(ranges.actuation_delay_ms(), random) / 1000);
  state->set_sensor_delay_s(Draw(ranges.sensor_delay_ms(), random) / 1000);
}

void DrawStart(const v1::Randomization& ranges, const v1::Episode& episode, double home_x_m,
               Random& random, MujocoScene* simulator) {
  const RobotModel& robot = simulator->robot();
  mjData* data = simulator->data();
  std::ranges::copy(std::array{0, 0, 0, 1, 0, 0, 0}, data->qpos);
  for (const JointSpec& joint : robot.joints) {
    const double scaled_rad = joint.rest_rad * Draw(ranges.start_joint_factor(), random);
    data->qpos[joint.qpos_index] = std::clamp(
        scaled_rad + Draw(ranges.start_joint_offset_rad(), random), joint.min_rad, joint.max_rad);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < 2) data->qpos[axis] = Draw(ranges.start_position_m(), random);
    data->qvel[axis] = Draw(ranges.start_velocity_m_s(), random);
    data->qvel[3 + axis] = Draw(ranges.start_spin_rad_s(), random);
  }
  if (robot.terrain) {
    data->qpos[0] += home_x_m + random.Within(Terrain::kStartWithinM);
    data->qpos[1] += random.Within(Terrain::kStartWithinM);
  }
  mj_kinematics(simulator->model(), data);
  data->qpos[2] = episode.has_start_height_m()
                      ? episode.start_height_m() + simulator->GroundHeightM(VectorAt(data->qpos))
                      : -std::min(simulator->ClearanceM(0), simulator->ClearanceM(1));
}

}  // namespace stride
