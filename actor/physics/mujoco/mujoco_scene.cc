#include "actor/physics/mujoco/mujoco_scene.h"

#include <algorithm>

#include "common/base/numbers.h"
#include "common/clock.h"

namespace stride {

MujocoScene::MujocoScene(std::shared_ptr<const RobotModel> robot)
    : robot_(std::move(robot)),
      model_(mj_copyModel(nullptr, robot_->nominal.get())),
      data_(mj_makeData(model_.get())),
      treads_(robot_->treads) {
  mjModel& m = *model_;
  const size_t bodies = m.nbody, dofs = m.nv, ground = m.body_geomnum[0], pairs = m.npair;
  varied_ = {{m.body_mass, bodies},
             {m.body_ipos, 3 * bodies},
             {m.body_inertia, 3 * bodies},
             {m.body_subtreemass, bodies},
             {m.body_invweight0, 2 * bodies},
             {m.dof_invweight0, dofs},
             {m.dof_M0, dofs},
             {&m.stat.meaninertia, 1},
             {m.geom_friction, 3 * ground},
             {m.geom_solref, mjNREF * ground},
             {m.pair_friction, 5 * pairs},
             {m.pair_solref, mjNREF * pairs}};
  if (robot_->terrain) varied_.emplace_back(m.hfield_size + 2, 1);
  FinishEdits(&nominal_);
}

void MujocoScene::SetRelief(double height_m) {
  constexpr double kFlatM = 1e-6;
  if (robot_->terrain) model_->hfield_size[2] = std::max(height_m, kFlatM);
}

void MujocoScene::LayStairs(std::span<const Footstep> plan, int next) {
  LayTreads(plan, next, treads_);
  PlaceTreads();
}

void MujocoScene::PlaceTreads() {
  constexpr double kBuriedM = -100;
  mjModel& m = *model_;
  for (int i = 0; i < robot_->treads; ++i) {
    const auto& [top_m, heading_rad, half_length_m] = treads_[i];
    const int body = m.nbody - robot_->treads + i, geom = m.body_geomadr[body],
              mocap = m.body_mocapid[body];
    const Vector3 centre_m = top_m[2] > 0 ? Minus(top_m, {0, 0, Tread::kMaxHalfSizeM[2]})
                                          : Vector3{0, 0, kBuriedM - 2 * i};
    std::ranges::copy(centre_m, data_->mocap_pos + 3 * mocap);
    std::ranges::copy(std::array{std::cos(heading_rad / 2), 0.0, 0.0, std::sin(heading_rad / 2)},
                      data_->mocap_quat + 4 * mocap);
    m.geom_size[3 * geom] = top_m[2] > 0 ? half_length_m : Tread::kMaxHalfSizeM[0];
    m.geom_friction[3 * geom] = m.geom_friction[0];
    std::copy_n(m.geom_solref, mjNREF, m.geom_solref + mjNREF * geom);
  }
}

double MujocoScene::GroundHeightM(const Vector3& position_m) const {
  if (robot_->terrain)
    return model_->hfield_size[2] * robot_->terrain->HeightAt(position_m[0], position_m[1]);
  double height_m = 0;
  for (const Tread& tread : treads_) {
    if (tread.Covers(position_m)) height_m = std::max(height_m, tread.top_m[2]);
  }
  return height_m;
}

void MujocoScene::Pose(const JointValues& pose_rad) const {
  std::ranges::copy(std::array{0, 0, 0, 1, 0, 0, 0}, data_->qpos);
  for (int j = 0; const JointSpec& joint : robot_->joints)
    data_->qpos[joint.qpos_index] = pose_rad[j++];
  mj_kinematics(model(), data());
  mj_comPos(model(), data());
}

Vector3 MujocoScene::SoleM(int foot) const {
  Vector3 centre_m{};
  const double share = 1.0 / static_cast<double>(robot_->soles[foot].size());
  for (const int geom : robot_->soles[foot]) {
    for (int axis = 0; axis < 3; ++axis)
      centre_m[axis] += share * data_->geom_xpos[3 * geom + axis];
    centre_m[2] -= share * model_->geom_size[3 * geom];
  }
  return centre_m;
}

BodyPoints MujocoScene::Points() const {
  Vector3 com_m{};
  for (int body = 1; body < model_->nbody - robot_->treads; ++body) {
    const double share = model_->body_mass[body] / model_->body_subtreemass[robot_->base];
    for (int axis = 0; axis < 3; ++axis) com_m[axis] += share * data_->xipos[3 * body + axis];
  }
  const auto in_base = [&](const Vector3& point_m) {
    return QuaternionAt(data_->xquat, robot_->base)
        .WorldToBody(Minus(point_m, VectorAt(data_->xpos, robot_->base)));
  };
  return {in_base(com_m), {in_base(SoleM(0)), in_base(SoleM(1))}};
}

double MujocoScene::ClearanceM(int foot) const {
  double lowest_m = INFINITY;
  for (const int geom : robot_->soles[foot]) {
    const Vector3 centre_m = VectorAt(data_->geom_xpos, geom);
    lowest_m =
        std::min(lowest_m, centre_m[2] - model_->geom_size[3 * geom] - GroundHeightM(centre_m));
  }
  return lowest_m;
}

void MujocoScene::SetGround(double friction, double time_constant_s, double damping_ratio) {
  mjModel& m = *model_;
  const std::array solref{time_constant_s, damping_ratio};
  for (int geom = 0; geom < m.body_geomnum[0]; ++geom) {
    m.geom_friction[3 * geom] = friction;
    std::ranges::copy(solref, m.geom_solref + mjNREF * geom);
  }
  for (int pair = 0; pair < m.npair; ++pair) {
    std::fill_n(m.pair_friction + 5 * pair, 2, friction);
    std::ranges::copy(solref, m.pair_solref + mjNREF * pair);
  }
}

void MujocoScene::FinishEdits(v1::ModelParameters* out) {
  mjModel& m = *model_;
  mj_setConst(&m, data());
  mj_resetData(&m, data());
  PlaceTreads();
  // These shortcuts hold only for the centres of mass just set, not for the next robot's.
  std::fill_n(m.body_sameframe + 1, m.nbody - 1, mjSAMEFRAME_NONE);
  std::replace_if(
      m.geom_sameframe, m.geom_sameframe + m.ngeom,
      [](int frame) { return frame == mjSAMEFRAME_INERTIA || frame == mjSAMEFRAME_INERTIAROT; },
      mjSAMEFRAME_NONE);
  out->clear_values();
  for (const std::span<double> part : varied_) out->mutable_values()->Add(part.begin(), part.end());
}

void MujocoScene::Save(v1::Motion* motion) const {
  Assign(motion->mutable_qpos(), std::span(data_->qpos, model_->nq));
  Assign(motion->mutable_qvel(), std::span(data_->qvel, model_->nv));
  Assign(motion->mutable_warm_start(), std::span(data_->qacc_warmstart, model_->nv));
}

void MujocoScene::Restore(const v1::ModelParameters& parameters) {
  const double* value = parameters.values().data();
  for (const std::span<double> part : varied_) {
    std::copy_n(value, part.size(), part.begin());
    value += part.size();
  }
}

void MujocoScene::Restore(const v1::SimulationState& state) {
  Restore(state.model());
  std::ranges::copy(View(state.motion().qpos()), data_->qpos);
  std::ranges::copy(View(state.motion().qvel()), data_->qvel);
  std::ranges::copy(View(state.motion().warm_start()), data_->qacc_warmstart);
}

bool MujocoScene::Fits(const v1::SimulationState& state) const {
  const v1::Motion& motion = state.motion();
  return state.model().values_size() == nominal_.values_size() &&
         motion.qpos_size() == model_->nq && motion.qvel_size() == model_->nv &&
         motion.warm_start_size() == model_->nv;
}

bool MujocoScene::Step() {
  constexpr float kAbsurdSpeed = 1000;
  const ScopedTimer timer(&physics_s_);
  try {
    mj_step(model(), data());
    // On a bad state MuJoCo restarts from a finite one, and only this shows it.
    if (std::ranges::all_of(data_->warning, [](const mjWarningStat& w) { return w.number == 0; }) &&
        AllWithin(std::span(data_->qvel, model_->nv), kAbsurdSpeed)) {
      return true;
    }
  } catch (const MujocoError&) {  // NOLINT(bugprone-empty-catch): as any other divergence.
  }
  mj_resetData(model(), data());
  return false;
}

}  // namespace stride
