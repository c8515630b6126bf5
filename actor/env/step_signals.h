// What reward terms and the critic may know of a control step, at its end.
#ifndef STRIDE_ACTOR_ENV_STEP_SIGNALS_H_
#define STRIDE_ACTOR_ENV_STEP_SIGNALS_H_

#include "actor/env/commands/plan_follower.h"
#include "actor/env/simulation.h"
#include "common/policy/policy_stepper.h"

namespace stride {

// What an environment works out or remembers itself. Pairs are left, then right.
struct StepSignals {
  explicit StepSignals(int joints)
      : previous_actions(joints), older_actions(joints), previous_speeds_rad_s(joints) {}

  void Reset(int lane);
  // Before and after each control step.
  void Remember(const PolicyStepper& stepper, const Simulation& simulation);
  void Update(const Simulation& simulation);
  void SetTargets(int lane, const FootTargets& targets);
  void Transfer(LaneArchive& archive) {
    archive.Rows(air_s, contact_s, was_in_contact, mean_velocity, previous_actions, age_steps,
                 hit_age_steps);
  }

  std::vector<Lanes> previous_actions, older_actions, previous_speeds_rad_s;
  // How long a foot has been off or on the ground; one of them is zero.
  std::array<Lanes, 2> air_s, contact_s, was_in_contact;
  // The length of the swing that ended in this step, if one did.
  std::array<Lanes, 2> landed_after_s;
  // The base's velocity in a command's terms, low-pass filtered over about a gait cycle.
  Lanes3 mean_velocity;
  Lanes3 punch_world_n;
  Lanes penalized_links, fell, age_steps;
  // The episode's age at its last push, kick or punch; long ago if it has had none.
  Lanes hit_age_steps;
  Lanes steps_to_hit, steps_to_command;
  // With footsteps, as in FootTargets.
  std::array<Lanes3, 2> sole_targets_m;
  std::array<Lanes, 2> heading_targets_rad;
  Lanes moving_foot;
};

// Constants for each driven joint, and masks that choose among them. The robot must outlive it.
void BindJointConstants(const RobotModel& robot, const ControlPath& path,
                        ExpressionCompiler* compiler);

// A compiler that knows every signal: a policy's own with exact sensors, and what only a simulator
// knows. The arguments must outlive its programs.
ExpressionCompiler BindStepSignals(const v1::Task& task, const ControlPath& path,
                                   const PolicyStepper& stepper, const Simulation& simulation,
                                   const StepSignals& signals);

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_STEP_SIGNALS_H_
