#ifndef STRIDE_ACTOR_ENV_SIMULATION_H_
#define STRIDE_ACTOR_ENV_SIMULATION_H_

#include <memory>

#include "actor/physics/body_state.h"
#include "actor/physics/mujoco/mujoco_scene.h"
#include "common/base/random.h"

namespace stride {

// What the joints' drives are told: torque = kp (target - angle) - kd speed.
struct DriveCommand {
  JointValues targets_rad{}, kp{}, kd{};
};

// A simulated robot as its controller meets it: targets in, sensor readings out, with the drawn
// delays and errors. Works on one SimulationState at a time, for one thread, and allocates only for
// a new state.
class Simulation {
 public:
  explicit Simulation(std::shared_ptr<const RobotModel> robot);

  // Each makes `state` the current robot, which must outlive its turn.
  void Reset(const v1::Randomization& ranges, const v1::Episode& episode, Random& random,
             v1::SimulationState* state);
  void Resume(v1::SimulationState* state);

  // Before a Reset, after a Resume, and whenever `next` changes.
  void LayStairs(std::span<const Footstep> plan, int next) { simulator_.LayStairs(plan, next); }
  // Whether a state from elsewhere is safe to resume.
  bool Fits(const v1::SimulationState& state) const;

  // One control period with the robot's own gains. False if the simulation diverged.
  // A watcher is called after every physics step, with the truth up to date.
  using Watcher = std::function<void(const Simulation&)>;
  bool Step(const JointValues& targets_rad, const Watcher& watcher = nullptr);
  // One physics step, with no actuation delay, for a controller that runs the drives itself.
  bool StepDrives(const DriveCommand& command);

  // Disturbances, which take effect from the next step.
  void Push(double vx_world_m_s, double vy_world_m_s);
  void Kick(const Vector3& velocity_world_m_s, const Vector3& spin_base_rad_s);

  // Both describe the moment after the last reset or step.
  const BodyState& truth() const { return truth_; }
  const SensorFrame& Sense();

  double WeightN() const {
    return -mj_getTotalmass(simulator_.model()) * simulator_.model()->opt.gravity[2];
  }
  const RobotModel& robot() const { return simulator_.robot(); }
  const MujocoScene& simulator() const { return simulator_; }

 private:
  void DelayTargets(int substep);
  bool Drive(const DriveCommand& command);
  void RecordReading();
  void FinishStep();

  MujocoScene simulator_;
  v1::SimulationState* state_ = nullptr;
  DriveCommand command_;
  BodyState truth_;
  SensorFrame sensors_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_SIMULATION_H_
