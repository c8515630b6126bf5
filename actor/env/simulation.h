#ifndef STRIDE_ACTOR_ENV_SIMULATION_H_
#define STRIDE_ACTOR_ENV_SIMULATION_H_

#include <functional>
#include <memory>

#include "actor/env/actuators.h"
#include "actor/env/body_state.h"
#include "actor/env/sensors.h"
#include "common/lanes/lane_random.h"

namespace stride {

// Where a batch's robots are above their ground. Pairs are left, then right.
struct Heights {
  // On stairs, above the lower sole.
  Lanes base_m;
  // Of each foot's frame, and of the lowest point of its sole.
  std::array<Lanes, 2> feet_m, clearances_m;
};

// A batch of simulated robots as their controller meets them: targets in, sensor readings out. For
// one thread.
class Simulation {
 public:
  // Resets may draw no longer delays than `longest` has.
  Simulation(std::shared_ptr<const RobotModel> robot, v1::Engine engine,
             const v1::Randomization& longest);

  // Draws these lanes' robots and starts. The episode gives the start's height.
  void Reset(LaneMask lanes, const v1::Randomization& ranges, const v1::Episode& episode,
             const LaneRandom& random);
  // Before a Reset, after loading, and whenever `next` changes.
  void LayStairs(int lane, std::span<const Footstep> plan, int next);

  // One control period with the robots' own gains. Returns the lanes that diverged. A watcher is
  // called after every physics step, with all measures up to date.
  using Watcher = std::function<void(const Simulation&)>;
  LaneMask Step(LaneMask lanes, std::span<const Lanes> targets_rad,
                const Watcher& watcher = nullptr);
  // One physics step of lane 0, for a controller that runs the drives itself. False if it diverged.
  bool StepDrives(const DriveCommand& command);

  // Disturbances, which take effect from the next step. A push sets a velocity, and a kick adds
  // one.
  void Push(int lane, double vx_world_m_s, double vy_world_m_s);
  void Kick(int lane, const Vector3& velocity_world_m_s, const Vector3& spin_base_rad_s);
  void Punch(int lane, int body, const Vector3& force_world_n, double duration_s);
  // For the next physics step, as a hoist or a hand gives them. It ends any punch.
  void Support(int lane, int body, const Vector3& force_world_n, const Vector3& torque_world_nm);

  // All of these describe the moment after the last reset or step.
  void Sense(SensorBatch* sensed) { sensors_.Read(exact_, actuators_.motors(), sensed); }
  const SensorBatch& exact() const { return exact_; }
  const PhysicsBatch& physics() const { return engine_->batch(); }
  const Heights& heights() const { return heights_; }
  // The middle of each sole's underside.
  const std::array<Lanes3, 2>& soles_world_m() const { return soles_world_m_; }
  BodyState StateOf(int lane) const;
  // By the episode's rules, but for the one about footsteps.
  LaneMask Fallen(LaneMask lanes, const v1::Episode& rules) const;

  double GroundHeightM(int lane, const Vector3& position_world_m) const;
  const Lanes& weight_n() const { return weight_n_; }
  const RobotModel& robot() const { return engine_->robot(); }
  const Engine& engine() const { return *engine_; }
  Actuators& actuators() { return actuators_; }
  const Actuators& actuators() const { return actuators_; }
  const Sensors& sensors() const { return sensors_; }

  void Transfer(LaneArchive& archive);

 private:
  LaneMask PhysicsStep(LaneMask lanes, int substep, bool measure);
  // Brings exact readings, heights and soles up to date.
  void Measure();
  Lanes AboveGroundM(const Lanes3& from_base_m) const;

  const std::unique_ptr<Engine> engine_;
  Actuators actuators_;
  Sensors sensors_;
  // The lanes that have ever held a robot.
  LaneMask used_ = 0;
  std::array<int, kLanes> punch_steps_left_{};
  Lanes weight_n_;
  SensorBatch exact_;
  Heights heights_;
  std::array<Lanes3, 2> soles_world_m_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_SIMULATION_H_
