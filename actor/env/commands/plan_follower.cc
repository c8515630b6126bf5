#include "actor/env/commands/plan_follower.h"

#include "common/base/numbers.h"
#include "common/policy/gait_clock.h"
#include "common/task/task.h"

namespace stride {

namespace {

constexpr int kStoredNumbers = 5;

// It rises early and comes down late, so that toe and heel clear the edges of stairs.
Vector3 OnArc(const Vector3& from_m, const Vector3& to_m, double top_m, double lift_m,
              double share) {
  constexpr double kClimbShare = 0.4, kPauseShare = 0.08;
  Vector3 point_m = Lerp(from_m, to_m, SmoothStep((share - kPauseShare) / (1 - 2 * kPauseShare)));
  point_m[2] = std::lerp(share < 0.5 ? from_m[2] : to_m[2], top_m,
                         SmoothStep(std::min(share, 1 - share) / kClimbShare)) +
               lift_m * std::sin(std::numbers::pi * share);
  return point_m;
}

}  // namespace

double DistanceToFeetM(const Vector3& point_m, const BodyState& truth) {
  return std::min(Distance(point_m, truth.feet[0].sole_world_m),
                  Distance(point_m, truth.feet[1].sole_world_m));
}

void PlanFollower::Begin(FootstepPlan plan, double phase) {
  plan_ = std::move(plan);
  next_ = ByClock() ? AdvanceByClock(0, phase) : 2;
  arrived_s_ = 0;
}

void PlanFollower::Advance(double phase, const BodyState& truth) {
  if (ByClock()) {
    next_ = AdvanceByClock(next_, phase);
    return;
  }
  const bool arrived =
      DistanceToFeetM(FootstepAt(plan_, next_).position_m, truth) < config().arrival_radius_m();
  arrived_s_ = arrived ? arrived_s_ + 1 / task_.control().rate_hz() : 0;
  if (arrived_s_ + 1e-9 < (1 - task_.gait().stance_fraction()) * LongestPeriodS(task_)) return;
  ++next_;
  arrived_s_ = 0;
}

double PlanFollower::Progress(double phase) const {
  return next_ + (ByClock() ? 2 * phase - next_ % 2 : 0.5);
}

FootTargets PlanFollower::TargetsAt(double phase) const {
  const int foot = FootOf(next_);
  const Footstep from = FootstepAt(plan_, next_ - 2), planted = FootstepAt(plan_, next_ - 1),
                 to = FootstepAt(plan_, next_);
  const double stance = task_.gait().stance_fraction();
  const double share =
      to.lifts ? std::max(0.0, (LegPhase(phase, foot) - stance) / (1 - stance)) : 1;
  const double top_m = std::max({from.position_m[2], planted.position_m[2], to.position_m[2]});
  FootTargets targets{.next = to, .moving_foot = foot};
  targets.soles_m[foot] = OnArc(from.position_m, to.position_m, top_m, config().lift_m(), share);
  targets.headings_rad[foot] =
      from.heading_rad + SmoothStep(share) * WrapAngle(to.heading_rad - from.heading_rad);
  targets.soles_m[1 - foot] = planted.position_m;
  targets.headings_rad[1 - foot] = planted.heading_rad;
  return targets;
}

bool PlanFollower::Fits(const v1::CourseState& state) {
  return state.footsteps_size() >= 2 * kStoredNumbers &&
         state.footsteps_size() % kStoredNumbers == 0 && AllSane(state.footsteps()) &&
         state.next() >= 0 && state.next() < 1e8;
}

void PlanFollower::Save(v1::CourseState* state) const {
  state->clear_footsteps();
  for (const auto& [at_m, heading_rad, lifts] : plan_) {
    for (const double value : {at_m[0], at_m[1], at_m[2], heading_rad, lifts ? 1.0 : 0.0})
      state->add_footsteps(value);
  }
  state->set_next(next_);
  state->set_arrived_s(arrived_s_);
}

void PlanFollower::Restore(const v1::CourseState& state) {
  plan_.resize(state.footsteps_size() / kStoredNumbers);
  for (size_t i = 0; i < plan_.size(); ++i) {
    const auto row = Row(View(state.footsteps()), i, kStoredNumbers);
    plan_[i] = {{row[0], row[1], row[2]}, row[3], row[4] != 0};
  }
  next_ = state.next();
  arrived_s_ = state.arrived_s();
}

}  // namespace stride
