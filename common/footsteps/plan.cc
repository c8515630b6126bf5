#include "common/footsteps/plan.h"

#include "absl/strings/str_format.h"
#include "common/base/status.h"

namespace stride {

namespace {

// A smaller change of height is level ground.
constexpr double kLevelM = 0.015;
// For a spreadsheet's rounding.
constexpr double kRounding = 0.002;
// Where a standing robot's feet are is judged from its base, and only this well.
constexpr double kStandingSlackM = 0.05;

std::string Explain(const StepShape& step, const v1::StepLimits& limits) {
  return absl::StrFormat(
      "from the other foot it is %.3f m forward, %.3f m to its own side and %.3f m up, and turns "
      "%.2f rad. The policy "
      "steps %g to %g m forward and %g to %g m to the side, and turns up to %g rad; or, going "
      "straight and at least %g m forward, "
      "rises or drops up to %g m",
      step.forward_m, step.width_m, step.rise_m, step.turn_rad, -limits.max_backward_m(),
      limits.max_forward_m(), limits.min_width_m(), limits.max_width_m(), limits.max_turn_rad(),
      limits.min_tread_m(), limits.max_rise_m());
}

}  // namespace

Footstep TakeStep(const Footstep& before, const StepShape& step, size_t index) {
  return {Plus(before.position_m, Yawed({step.forward_m, SideOf(index) * step.width_m, step.rise_m},
                                        before.heading_rad)),
          WrapAngle(before.heading_rad + step.turn_rad), true};
}

StepShape StepBetween(const Footstep& before, const Footstep& after, size_t index) {
  const Vector3 offset_m = Yawed(Minus(after.position_m, before.position_m), -before.heading_rad);
  return {offset_m[0], SideOf(index) * offset_m[1], offset_m[2],
          WrapAngle(after.heading_rad - before.heading_rad)};
}

Footstep FootstepAt(std::span<const Footstep> plan, int index) {
  const int size = static_cast<int>(plan.size());
  if (index >= 0 && index < size) return plan[index];
  Footstep stay = plan[index < 0 ? -index % 2 : size - 2 + (index - size) % 2];
  stay.lifts = false;
  return stay;
}

Footstep CentreUnder(const Vector3& base_m, double yaw_rad, const v1::Stance& stance) {
  return {Plus(base_m, Yawed({stance.forward_m(), 0, -stance.height_m()}, yaw_rad)), yaw_rad};
}

FootstepPlan StandAt(const Footstep& centre, const v1::Stance& stance) {
  FootstepPlan plan;
  for (const size_t index : {0, 1}) {
    plan.push_back(TakeStep(centre, {.width_m = stance.half_width_m()}, index));
    plan.back().lifts = false;
  }
  return plan;
}

void ClosePlan(const v1::Stance& stance, FootstepPlan* plan) {
  constexpr double kBesideM = 0.02, kBesideRad = 0.05;
  const Footstep beside =
      TakeStep(plan->back(), {.width_m = 2 * stance.half_width_m()}, plan->size());
  const Footstep& now = (*plan)[plan->size() - 2];
  if (Distance(now.position_m, beside.position_m) > kBesideM ||
      std::abs(WrapAngle(now.heading_rad - beside.heading_rad)) > kBesideRad) {
    plan->push_back(beside);
  }
}

bool CanTake(const StepShape& step, const v1::StepLimits& limits, double slack_m) {
  const auto within = [&](double value, double min, double max) {
    return value >= min - slack_m && value <= max + slack_m;
  };
  const bool level = within(step.rise_m, -kLevelM, kLevelM);
  constexpr double kStraightRad = 0.1;
  return within(step.forward_m, level ? -limits.max_backward_m() : limits.min_tread_m(),
                limits.max_forward_m()) &&
         within(step.width_m, limits.min_width_m(), limits.max_width_m()) &&
         (level || within(step.rise_m, -limits.max_rise_m(), limits.max_rise_m())) &&
         std::abs(step.turn_rad) <= (level ? limits.max_turn_rad() : kStraightRad) + 2 * slack_m;
}

absl::StatusOr<FootstepPlan> MakePlan(const Footstep& centre, std::span<const Footstep> steps,
                                      const v1::Stance& stance, const v1::StepLimits& limits,
                                      const std::function<std::string(int)>& name_of) {
  if (steps.size() > kMaxFootsteps) return Invalid("a plan may have ", kMaxFootsteps, " footsteps");
  FootstepPlan plan = StandAt(centre, stance);
  if (!steps.empty() && StepBetween(centre, steps[0], 1).width_m > 0) plan.push_back(plan[0]);
  for (int i = 0; const Footstep& footstep : steps) {
    const StepShape step = StepBetween(plan.back(), footstep, plan.size());
    if (!CanTake(step, limits, i == 0 ? kStandingSlackM : kRounding)) {
      return Invalid(name_of ? name_of(i) : absl::StrCat("footstep ", i + 1), ": the ",
                     FootOf(plan.size()) == 0 ? "left" : "right",
                     " foot cannot reach this: ", Explain(step, limits));
    }
    plan.push_back({footstep.position_m, footstep.heading_rad, true});
    ++i;
  }
  ClosePlan(stance, &plan);
  return plan;
}

bool IsNearFootsteps(const Command& command, const Vector3& base_m, const v1::Stance& stance,
                     const v1::StepLimits& limits) {
  for (int ahead = 1; const Footstep& step : command.footsteps) {
    const Vector3 offset_m = Minus(step.position_m, base_m);
    // Written to fail on NaN.
    const bool near =
        PlanarNorm(offset_m) <= ahead * limits.max_forward_m() + limits.max_width_m() &&
        std::abs(offset_m[2] + stance.height_m()) <=
            (ahead + 1) * limits.max_rise_m() + stance.height_m() / 4 &&
        std::abs(step.heading_rad) <= kLargestReading;
    if (step.lifts && !near) return false;
    ++ahead;
  }
  return true;
}

}  // namespace stride
