#ifndef STRIDE_ACTOR_PHYSICS_MUJOCO_MUJOCO_SCENE_H_
#define STRIDE_ACTOR_PHYSICS_MUJOCO_MUJOCO_SCENE_H_

#include <memory>
#include <span>
#include <vector>

#include "actor/model/robot_model.h"
#include "actor/model/stairs.h"
#include "stride/v1/environment.pb.h"

namespace stride {

// One mjModel and mjData that any number of robots take turns in. For one thread.
class MujocoScene {
 public:
  explicit MujocoScene(std::shared_ptr<const RobotModel> robot);

  const RobotModel& robot() const { return *robot_; }
  mjModel* model() const { return model_.get(); }
  mjData* data() const { return data_.get(); }

  // Undoes every edit to masses and ground.
  void UseNominalModel() { Restore(nominal_); }
  void SetGround(double friction, double time_constant_s, double damping_ratio);
  // The height of the terrain's highest points, if there is terrain.
  void SetRelief(double height_m);
  // Puts the stairs under the part of the plan around `next`. Restore does not undo it.
  void LayStairs(std::span<const Footstep> plan, int next);
  // Brings MuJoCo's derived constants up to date with edits, and clears the mjData.
  void FinishEdits(v1::ModelParameters* out);

  // After Restore the simulation goes on bit for bit as it would have after Save.
  void Save(v1::Motion* motion) const;
  void Restore(const v1::SimulationState& state);
  bool Fits(const v1::SimulationState& state) const;

  // One physics step. False if MuJoCo found the state unusable.
  bool Step();

  double GroundHeightM(const Vector3& position_m) const;
  // Works out the kinematics of this pose, with the base at the origin.
  void Pose(const JointValues& pose_rad) const;
  // As of the last kinematics: a foot's lowest sphere above the ground, the middle of its sole's
  // underside in the world, and the body's points.
  double ClearanceM(int foot) const;
  Vector3 SoleM(int foot) const;
  BodyPoints Points() const;

  // Wall time spent in mj_step.
  double physics_s() const { return physics_s_; }

 private:
  void Restore(const v1::ModelParameters& parameters);
  void PlaceTreads();

  std::shared_ptr<const RobotModel> robot_;
  Owned<mjModel> model_;
  Owned<mjData> data_;
  // The parts of the model that differ between robots.
  std::vector<std::span<double>> varied_;
  v1::ModelParameters nominal_;
  std::vector<Tread> treads_;
  double physics_s_ = 0;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_PHYSICS_MUJOCO_MUJOCO_SCENE_H_
