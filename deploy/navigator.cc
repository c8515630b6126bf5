#include "deploy/navigator.h"

#include <cmath>
#include <utility>

#include "absl/status/status_macros.h"

namespace stride {

absl::StatusOr<FootstepPlan> Navigator::Follow(std::span<const Footstep> steps,
                                               const std::function<std::string(int)>& name_of) {
  return Submit([&](const Stand& stand) {
    return MakePlan(stand.centre, steps, stand.stance, stand.limits, name_of);
  });
}

absl::StatusOr<FootstepPlan> Navigator::WalkTo(const Footstep& goal,
                                               std::span<const Obstacle> obstacles) {
  return Submit([&](const Stand& stand) {
    return PlanRoute(stand.centre, goal, obstacles, stand.stance, stand.limits);
  });
}

absl::StatusOr<FootstepPlan> Navigator::Submit(
    const std::function<absl::StatusOr<FootstepPlan>(const Stand&)>& make_plan) {
  const std::scoped_lock lock(callers_);
  if (busy_)
    return absl::FailedPreconditionError("the robot is on a plan; wait for its end, or cancel it");
  stands_.Fetch();
  const Stand& stand = stands_.latest();
  if (stand.run == 0)
    return absl::FailedPreconditionError("the robot is not running a footstep policy");
  cancelled_ = false;
  ABSL_ASSIGN_OR_RETURN(FootstepPlan plan, make_plan(stand));
  orders_.draft() = {stand.run, stand.centre, plan};
  footstep_ = 0;
  busy_ = true;
  orders_.Publish();
  return plan;
}

Command Navigator::Step(const SensorFrame& sensors, double phase, const v1::Stance& stance,
                        const v1::StepLimits& limits) {
  constexpr double kMovedM = 0.05, kTurnedRad = 0.1;
  runs_ += !std::exchange(running_, true);
  const Footstep centre = CentreUnder(sensors.position_world_m.value_or(Vector3{}),
                                      sensors.world_from_base.Normalized().YawRad(), stance);
  Stand& stand = stands_.draft();
  stand.run = runs_;
  stand.centre = centre;
  stand.stance = stance;
  stand.limits = limits;
  stands_.Publish();

  // A plan's first footstep is the right foot's, whose turn is the first half of the cycle.
  if (!walking_ && phase < 0.5 && orders_.Fetch()) {
    const Order& order = orders_.latest();
    halted_ = false;
    busy_ = walking_ =
        order.run == runs_ && Distance(order.centre.position_m, centre.position_m) < kMovedM &&
        std::abs(WrapAngle(order.centre.heading_rad - centre.heading_rad)) < kTurnedRad;
  }
  if (!walking_) return {};

  FootstepPlan& plan = orders_.latest().plan;
  // Shortening leaves room for the closing step, so nothing is allocated.
  if (cancelled_.exchange(false) && std::cmp_less(footstep_ + 2, plan.size())) {
    plan.resize(footstep_ + 2);
    ClosePlan(stance, &plan);
  }
  const int index = footstep_ = AdvanceByClock(footstep_, phase);
  const Command command{.footsteps = {FootstepAt(plan, index), FootstepAt(plan, index + 1)}};
  // A whole cycle of standing lets the base settle, and the next plan is checked from there.
  if (std::cmp_greater(index, plan.size() + 1)) busy_ = walking_ = false;
  return command;
}

void Navigator::Halt() {
  if (!walking_ && orders_.Fetch()) busy_ = false;
  if (walking_ && !std::exchange(halted_, true)) Cancel();
}

void Navigator::Reset() {
  if (std::exchange(running_, false)) {
    stands_.draft().run = 0;
    stands_.Publish();
  }
  orders_.Fetch();
  busy_ = walking_ = false;
}

}  // namespace stride
