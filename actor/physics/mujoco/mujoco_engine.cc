#include "actor/physics/mujoco/mujoco_engine.h"

#include <algorithm>

#include "common/base/numbers.h"
#include "common/clock.h"

namespace stride {

MujocoScene& MujocoEngine::Prepare(int lane) {
  if (!scenes_[lane]) scenes_[lane].emplace(*robot_);
  scenes_[lane]->SetParameters(batch_.parameters, lane);
  return *scenes_[lane];
}

void MujocoEngine::Restart(LaneMask lanes) {
  for (const int lane : EachLane(lanes)) {
    MujocoScene& scene = Prepare(lane);
    scene.SetMotion(batch_.motion, lane);
    scene.GetPlaces(lane, &batch_.measured);
  }
}

void MujocoEngine::Displace(int lane, double up_m, const Vector3& velocity_world_m_s,
                            const Vector3& spin_base_rad_s) {
  mjData* data = scenes_[lane]->data();
  data->qpos[2] += up_m;
  mju_addTo3(data->qvel, velocity_world_m_s.data());
  mju_addTo3(data->qvel + 3, spin_base_rad_s.data());
  scenes_[lane]->GetMotion(lane, &batch_.motion);
}

LaneMask MujocoEngine::Step(LaneMask lanes, bool measure) {
  LaneMask diverged = 0;
  for (const int lane : EachLane(lanes)) {
    MujocoScene& scene = *scenes_[lane];
    scene.SetTreads(batch_.parameters.treads[lane]);
    scene.SetLoads(batch_.loads, lane);
    if (!Advance(scene)) {
      diverged |= OnlyLane(lane);
      continue;
    }
    scene.GetMotion(lane, &batch_.motion);
    if (!measure) continue;
    scene.GetContacts(lane, &batch_.measured);
    scene.GetPlaces(lane, &batch_.measured);
  }
  return diverged;
}

bool MujocoEngine::Advance(const MujocoScene& scene) {
  const ScopedTimer timer(&seconds_);
  try {
    mj_step(scene.model(), scene.data());
  } catch (const MujocoError&) {
    return false;
  }
  // On a bad state MuJoCo restarts from a finite one, and only its warnings show it.
  return std::ranges::all_of(scene.data()->warning,
                             [](const mjWarningStat& w) { return w.number == 0; }) &&
         AllWithin(std::span(scene.data()->qvel, scene.model()->nv), kAbsurdSpeed);
}

void MujocoEngine::Transfer(LaneArchive& archive) {
  Engine::Transfer(archive);
  const MujocoScene& scene = archive.loading() ? Prepare(archive.lane()) : *scenes_[archive.lane()];
  const size_t positions = scene.model()->nq, speeds = scene.model()->nv;
  archive.Values(std::span(scene.data()->qpos, positions));
  archive.Values(std::span(scene.data()->qvel, speeds));
  archive.Values(std::span(scene.data()->qacc_warmstart, speeds));
}

}  // namespace stride
