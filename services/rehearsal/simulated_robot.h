#ifndef STRIDE_SERVICES_REHEARSAL_SIMULATED_ROBOT_H_
#define STRIDE_SERVICES_REHEARSAL_SIMULATED_ROBOT_H_

#include <memory>

#include "actor/env/compiled_task.h"
#include "actor/env/simulation.h"
#include "actor/evaluation/gait_meter.h"
#include "deploy/hardware.h"

namespace stride {

// A robot's driver, over MuJoCo at the walk test's fidelity. Joints that the model has welded are
// reported at their pose, and it holds by itself those that the policy does not know.
class SimulatedRobot final : public Hardware {
 public:
  // `conditions` give friction, payload and the delay from Write to the motors. The ground is made
  // for `plan`, which may be empty.
  SimulatedRobot(const std::shared_ptr<const RobotModel>& robot, const v1::PolicyInterface& policy,
                 const v1::Conditions& conditions, FootstepPlan plan, bool shuffle_joints,
                 uint64_t key);

  std::vector<std::string> JointNames() const override { return names_; }
  bool Read(Readings* readings) override;
  void Write(const MotorCommands& commands) override;

  // One physics step, or while `held` as by an operator, none. `footstep` is the plan's in hand.
  // False if the simulation diverged.
  bool Advance(bool held, int footstep);

  double now_s() const { return static_cast<double>(ticks_) * tick_s_; }
  double tick_s() const { return tick_s_; }
  const BodyState& state() const { return state_; }
  // The last that were written, in the model's order.
  const JointValues& targets_rad() const { return newest_.targets_rad; }
  GaitMeter NewMeter() const;
  bool HasFallen() const;

 private:
  Simulation simulation_;
  const FootstepPlan plan_;
  int laid_for_ = 0;
  const double tick_s_;
  const size_t delay_ticks_;
  int64_t ticks_ = 0;
  // For each of the driver's joints: its name, its place in the model's order, and its rest pose.
  std::vector<std::string> names_;
  std::vector<int> order_;
  std::vector<double> rest_rad_;
  BodyState state_;
  DriveCommand newest_;
  // The newest is at ticks_ modulo the size.
  std::vector<DriveCommand> written_;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_REHEARSAL_SIMULATED_ROBOT_H_
