#include "actor/env/commands/footstep_modes.h"

#include "common/footsteps/planner.h"
#include "common/policy/inputs.h"
#include "common/task/task.h"

namespace stride {

namespace {

using Recipe = const PlanRecipe&;

double NominalWidthM(Recipe r) { return 2 * r.stance.half_width_m(); }

// `shape` is given the number of steps so far.
void Repeat(Recipe r, FootstepPlan* plan, const auto& shape) {
  for (int i = 0; i < r.config.steps(); ++i)
    plan->push_back(TakeStep(plan->back(), shape(i), plan->size()));
}

void Straight(Recipe r, double forward_m, FootstepPlan* plan) {
  Repeat(r, plan, [&](int) { return StepShape{forward_m, NominalWidthM(r)}; });
}

void Forward(Recipe r, Random& random, FootstepPlan* plan) {
  Straight(r, Draw(r.config.forward_m(), random), plan);
}
void Backward(Recipe r, Random& random, FootstepPlan* plan) {
  Straight(r, -Draw(r.config.backward_m(), random), plan);
}

void Standing(Recipe r, Random& /*random*/, FootstepPlan* plan) {
  for (int i = 0; i < r.config.steps(); ++i)
    plan->push_back(FootstepAt(*plan, static_cast<int>(plan->size())));
}

void Sideways(Recipe r, Random& random, FootstepPlan* plan) {
  const int leading = random.Below(2);
  Repeat(r, plan, [&](int i) {
    return StepShape{.width_m =
                         i % 2 == leading ? r.config.width_m().max() : r.config.width_m().min()};
  });
}

// The first two or three steps are level.
void Stairs(Recipe r, double sign, bool alternate, Random& random, FootstepPlan* plan) {
  const double tread_m = Draw(r.config.tread_m(), random);
  const int level = 2 + random.Below(2);
  Repeat(r, plan, [&](int i) {
    const double rise_m = sign * r.rise_m * (alternate && (i - level) % 2 != 0 ? -1 : 1);
    return StepShape{tread_m, NominalWidthM(r), i < level ? 0 : rise_m};
  });
}

void StairsUp(Recipe r, Random& random, FootstepPlan* plan) { Stairs(r, 1, false, random, plan); }
void StairsDown(Recipe r, Random& random, FootstepPlan* plan) {
  Stairs(r, -1, false, random, plan);
}
void Uneven(Recipe r, Random& random, FootstepPlan* plan) { Stairs(r, 1, true, random, plan); }

// Any level step within the limits may follow any other, as in a user's plan.
void Mixed(Recipe r, Random& random, FootstepPlan* plan) {
  const v1::StepLimits limits = StepLimitsOf(r.config);
  Repeat(r, plan, [&](int) {
    return StepShape{random.Uniform(-limits.max_backward_m(), limits.max_forward_m()),
                     Draw(r.config.width_m(), random), 0, random.Within(limits.max_turn_rad())};
  });
}

// Toward a goal in any direction, round a post that is in the way.
void Curved(Recipe r, Random& random, FootstepPlan* plan) {
  const v1::StepLimits limits = StepLimitsOf(r.config);
  const double radius_m = BodyRadiusM(r.stance), bearing_rad = random.Within(kTwoPi / 2);
  const double distance_m =
      std::clamp(r.config.steps() * limits.max_forward_m(), 10 * radius_m, kMaxRouteM / 2);
  const Footstep goal{Yawed({distance_m, 0, 0}, bearing_rad), bearing_rad};
  const Vector3 post_m =
      Yawed({random.Uniform(4, 6) * radius_m, random.Within(radius_m), 0}, bearing_rad);
  const std::array obstacles{Obstacle{post_m, post_m, random.Uniform(0.5, 2) * radius_m}};
  *plan = PlanRoute(CentreAtOrigin(r.stance), goal, obstacles, r.stance, limits).value();
  plan->resize(std::min<size_t>(plan->size(), r.config.steps() + ((*plan)[2].lifts ? 2 : 3)));
}

constexpr ModeKind kModes[] = {
    {"forward", Forward},    {"backward", Backward},      {"sideways", Sideways},
    {"standing", Standing},  {"curved", Curved},          {"mixed", Mixed},
    {"stairs_up", StairsUp}, {"stairs_down", StairsDown}, {"uneven", Uneven}};

}  // namespace

std::span<const ModeKind> ModeKinds() { return kModes; }

FootstepPlan DrawPlan(std::string_view mode, const PlanRecipe& recipe, Random& random) {
  FootstepPlan plan = StandAt(CentreAtOrigin(recipe.stance), recipe.stance);
  FindByName(ModeKinds(), mode)->extend(recipe, random, &plan);
  ClosePlan(recipe.stance, &plan);
  return plan;
}

FootstepPlan DrawPlan(const v1::Footsteps& config, const v1::Stance& stance, Random& random) {
  const std::vector<std::string> modes = ModesOf(config);
  double total = 0;
  for (const std::string& mode : modes) total += config.modes().at(mode);
  size_t drawn = 0;
  for (double left = total * random.Unit(); drawn + 1 < modes.size(); ++drawn) {
    left -= config.modes().at(modes[drawn]);
    if (left < 0) break;
  }
  return DrawPlan(modes[drawn], {config, stance, Draw(config.rise_m(), random)}, random);
}

}  // namespace stride
