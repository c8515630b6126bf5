#ifndef STRIDE_ACTOR_ENV_STEP_SIGNALS_H_
#define STRIDE_ACTOR_ENV_STEP_SIGNALS_H_

#include <array>
#include <cmath>
#include <span>

#include "actor/env/commands/plan_follower.h"
#include "actor/model/robot_model.h"
#include "actor/physics/body_state.h"
#include "common/policy/gait_clock.h"
#include "common/policy/reference.h"

namespace stride {

struct FootTimes {
  // How long the foot has been off or on the ground; one of them is zero.
  double air_s = 0, contact_s = 0;
  // The length of the swing that ended in this step, if one did.
  double landed_after_s = 0;
};

// All that reward terms and the critic may know of a control step, at its end.
struct StepSignals {
  double LegPhase(int foot) const { return stride::LegPhase(phase, foot); }
  // With footsteps, whether the one in hand leaves both feet down.
  bool Stays() const { return plan && !plan->next.lifts; }
  bool ClockSaysStance(int foot) const { return Stays() || LegPhase(foot) < stance_fraction; }

  const BodyState* truth = nullptr;
  std::span<const JointSpec> joints;
  double dt_s = 0;
  Command command;
  // The base's velocity, low-pass filtered over about a gait cycle.
  Command mean_velocity;
  double phase = 0, stance_fraction = 0;
  std::array<FootTimes, 2> feet;
  JointValues action{}, previous_action{}, previous_velocities_rad_s{};
  // Before they are held to the joints' ranges.
  JointValues targets_rad{};
  double rest_height_m = 0;
  double friction = 0, added_mass_kg = 0, delay_s = 0;
  double weight_n = 0;
  bool fell = false;
  // In a task with footsteps, and in one with a reference.
  std::optional<FootTargets> plan;
  ReferenceErrors from_reference;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_STEP_SIGNALS_H_
