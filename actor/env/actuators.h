#ifndef STRIDE_ACTOR_ENV_ACTUATORS_H_
#define STRIDE_ACTOR_ENV_ACTUATORS_H_

#include <vector>

#include "actor/env/delay_line.h"
#include "actor/env/motors.h"
#include "actor/physics/engine.h"

namespace stride {

// What the joints' drives are told: torque = kp (target - angle) - kd speed.
struct DriveCommand {
  JointValues targets_rad{}, kp{}, kd{};
};

// The motors of a batch of robots: targets in, torques out, with the drawn delay and errors. The
// robot must outlive it.
class Actuators {
 public:
  Actuators(const RobotModel& robot, double longest_delay_s);

  // Draws a lane's motors, and holds every joint at its rest pose.
  void Reset(int lane, const v1::Randomization& ranges, Random random);
  // Begins a control step with these targets for the driven joints.
  void Command(std::span<const Lanes> targets_rad);
  // In place of that, for a controller that sets every drive itself. Nothing is delayed or drawn.
  void Command(int lane, const DriveCommand& command);
  // Another program may set those of the held joints, and of driven ones that it has taken over
  // from the policy, before each control step.
  Lanes& target_rad(int joint) { return targets_rad_[joint]; }
  void TakeOver(int joint) { taken_over_.push_back(joint); }

  // The torques for physics step `substep` of the control step.
  void Drive(int substep, const Motion& motion, std::span<Lanes> torques_nm);

  void SetTorqueLimit(int joint, double limit_nm) { motors_[joint].torque_limit_nm = limit_nm; }

  std::span<const Lanes> targets_rad() const { return targets_rad_; }
  std::span<const Motor> motors() const { return motors_; }
  const Lanes& delay_s() const { return delay_s_; }
  // The integral of |torque × speed| since the last command.
  const Lanes& work_j() const { return work_j_; }

  void Transfer(LaneArchive& archive);

 private:
  const RobotModel& robot_;
  std::vector<Motor> motors_;
  std::vector<int> taken_over_;
  DelayLine recent_targets_;
  std::vector<Lanes> targets_rad_, older_targets_rad_;
  // The second is how many physics steps of this control step still have the older targets.
  Lanes delay_s_, older_substeps_, work_j_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_ACTUATORS_H_
