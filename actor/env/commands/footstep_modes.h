// The table of ways to draw a plan of footsteps.
#ifndef STRIDE_ACTOR_ENV_COMMANDS_FOOTSTEP_MODES_H_
#define STRIDE_ACTOR_ENV_COMMANDS_FOOTSTEP_MODES_H_

#include <span>
#include <string_view>

#include "common/base/random.h"
#include "common/footsteps/plan.h"
#include "stride/v1/task.pb.h"

namespace stride {

struct PlanRecipe {
  const v1::Footsteps& config;
  const v1::Stance& stance;
  // Of a stair.
  double rise_m;
};

struct ModeKind {
  std::string_view name;
  // Adds at least the task's number of steps to a plan that only stands.
  void (*extend)(const PlanRecipe&, Random&, FootstepPlan*);
};

std::span<const ModeKind> ModeKinds();

// A closed plan from the origin. The mode must be in the table.
FootstepPlan DrawPlan(std::string_view mode, const PlanRecipe& recipe, Random& random);
// With the mode and the rise drawn too, as in training.
FootstepPlan DrawPlan(const v1::Footsteps& config, const v1::Stance& stance, Random& random);

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_COMMANDS_FOOTSTEP_MODES_H_
