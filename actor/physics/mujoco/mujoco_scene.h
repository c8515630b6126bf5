#ifndef STRIDE_ACTOR_PHYSICS_MUJOCO_MUJOCO_SCENE_H_
#define STRIDE_ACTOR_PHYSICS_MUJOCO_MUJOCO_SCENE_H_

#include "actor/physics/engine.h"

namespace stride {

// One lane of a batch, as an mjModel and mjData of its own. The robot must outlive it.
class MujocoScene {
 public:
  explicit MujocoScene(const RobotModel& robot);

  mjModel* model() const { return model_.get(); }
  mjData* data() const { return data_.get(); }

  // From the batch into the scene. SetParameters clears the mjData.
  void SetParameters(const PhysicsParameters& parameters, int lane);
  void SetTreads(std::span<const Tread> treads);
  void SetMotion(const Motion& motion, int lane);
  void SetLoads(const Loads& loads, int lane);
  // Puts the robot and its stairs where the lane has them, for drawing.
  void Show(const PhysicsBatch& batch, int lane);

  // From the scene into the batch. GetPlaces brings the kinematics up to date.
  void GetMotion(int lane, Motion* motion) const;
  void GetContacts(int lane, Measurements* measured) const;
  void GetPlaces(int lane, Measurements* measured) const;

 private:
  const RobotModel& robot_;
  Owned<mjModel> model_;
  Owned<mjData> data_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_PHYSICS_MUJOCO_MUJOCO_SCENE_H_
