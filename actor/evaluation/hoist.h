#ifndef STRIDE_ACTOR_EVALUATION_HOIST_H_
#define STRIDE_ACTOR_EVALUATION_HOIST_H_

#include "actor/env/simulation.h"
#include "actor/physics/mujoco/mujoco_scene.h"

namespace stride {

// A rope on the chest of the robot in lane 0, and an operator's hands that keep that link steady.
// The simulation must outlive it.
class Hoist {
 public:
  // The robot hangs where it is.
  explicit Hoist(Simulation* simulation);

  // Takes hold where the robot is, with the rope bearing this share of its weight.
  void Catch(double weight_share);
  // Winds the rope in, or out if this is negative.
  void Raise(double height_m) { to_wind_m_ = height_m; }
  bool is_winding() const { return to_wind_m_ != 0; }
  void LetGo() { holds_ = false; }

  // Before each physics step.
  void Apply();

 private:
  // Of the chest.
  std::pair<Vector3, Quaternion> Pose();

  Simulation& simulation_;
  MujocoScene kinematics_;
  const int body_;
  // N / m and N s / m; N m / rad and N m s / rad.
  double kp_, kd_, turning_kp_, turning_kd_;
  bool holds_ = false;
  double to_wind_m_ = 0;
  std::pair<Vector3, Quaternion> goal_, last_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_EVALUATION_HOIST_H_
