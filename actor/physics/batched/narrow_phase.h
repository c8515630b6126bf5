#ifndef STRIDE_ACTOR_PHYSICS_BATCHED_NARROW_PHASE_H_
#define STRIDE_ACTOR_PHYSICS_BATCHED_NARROW_PHASE_H_

#include <span>

#include "actor/model/robot_model.h"
#include "actor/model/stairs.h"
#include "actor/model/terrain.h"
#include "actor/physics/batched/link_tree.h"

namespace stride {

// MuJoCo's own colliders, for the pairs of shapes that are too rarely close to be worth vector
// code. It works on one robot at a time.
class NarrowPhase {
 public:
  explicit NarrowPhase(const RobotModel& robot)
      : model_(mj_copyModel(nullptr, robot.nominal.get())), data_(mj_makeData(model_.get())) {
    mj_kinematics(model_.get(), data_.get());
  }

  // Puts a geom in the world. The placement's origin is from `base_m`.
  void Place(int geom, const Vector3& base_m, const Placement& placement);
  // Each returns the geom that now stands for it.
  int PlaceTread(const Tread& tread);
  int PlaceGround(const Terrain& terrain);

  // The contacts between two placed geoms, with normals toward `geom`. They last until the next
  // call.
  std::span<const mjPreContact> Collide(int geom, int other);

 private:
  Owned<mjModel> model_;
  Owned<mjData> data_;
  std::array<mjPreContact, mjMAXCONPAIR> contacts_{};
};

}  // namespace stride

#endif  // STRIDE_ACTOR_PHYSICS_BATCHED_NARROW_PHASE_H_
