#ifndef STRIDE_ACTOR_PHYSICS_MUJOCO_MUJOCO_ENGINE_H_
#define STRIDE_ACTOR_PHYSICS_MUJOCO_MUJOCO_ENGINE_H_

#include <optional>

#include "actor/physics/mujoco/mujoco_scene.h"

namespace stride {

// mj_step for each lane in turn, in double precision. `seconds` counts mj_step alone.
class MujocoEngine final : public Engine {
 public:
  explicit MujocoEngine(std::shared_ptr<const RobotModel> robot) : Engine(std::move(robot)) {}

  void Displace(int lane, double up_m, const Vector3& velocity_world_m_s,
                const Vector3& spin_base_rad_s) override;
  LaneMask Step(LaneMask lanes, bool measure) override;
  void Transfer(LaneArchive& archive) override;

 private:
  void Restart(LaneMask lanes) override;
  // Made on first use, and given the lane's parameters.
  MujocoScene& Prepare(int lane);
  bool Advance(const MujocoScene& scene);

  std::array<std::optional<MujocoScene>, kLanes> scenes_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_PHYSICS_MUJOCO_MUJOCO_ENGINE_H_
