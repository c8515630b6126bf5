#include "actor/env/commands/plan_follower.h"

#include "common/policy/gait_clock.h"
#include "common/task/task.h"

namespace stride {

namespace {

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

double DistanceToFeetM(const Vector3& point_m, const std::array<Vector3, 2>& soles_world_m) {
  return std::min(Distance(point_m, soles_world_m[0]), Distance(point_m, soles_world_m[1]));
}

void PlanFollower::Begin(FootstepPlan plan, double phase) {
  plan_ = std::move(plan);
  next_ = ByClock() ? AdvanceByClock(0, phase) : 2;
  arrived_s_ = 0;
}

void PlanFollower::Advance(double phase, const std::array<Vector3, 2>& soles_world_m) {
  if (ByClock()) {
    next_ = AdvanceByClock(next_, phase);
    return;
  }
  const bool arrived = DistanceToFeetM(FootstepAt(plan_, next_).position_m, soles_world_m) <
                       config().arrival_radius_m();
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

void PlanFollower::Transfer(LaneArchive& archive) {
  constexpr int kMostFootsteps = 1000;
  int size = static_cast<int>(plan_.size());
  archive.Value(size, next_, arrived_s_);
  archive.Require(size >= 2 && size <= kMostFootsteps && next_ >= 0 && next_ < 1e8);
  plan_.resize(std::clamp(size, 2, kMostFootsteps));
  for (Footstep& step : plan_) {
    uint8_t lifts = step.lifts;
    archive.Value(step.position_m, step.heading_rad, lifts);
    step.lifts = lifts != 0;
  }
}

}  // namespace stride
