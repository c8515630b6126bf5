#ifndef STRIDE_ACTOR_ENV_COMMANDS_PLAN_FOLLOWER_H_
#define STRIDE_ACTOR_ENV_COMMANDS_PLAN_FOLLOWER_H_

#include <array>

#include "common/footsteps/plan.h"
#include "common/lanes/lane_archive.h"
#include "stride/v1/task.pb.h"

namespace stride {

// What a plan asks of the robot at one moment. Pairs are left, then right.
struct FootTargets {
  // On the stance foot's footstep, and on the swing foot's arc.
  std::array<Vector3, 2> soles_m{};
  std::array<double, 2> headings_rad{};
  // The footstep in hand, and its foot.
  Footstep next;
  int moving_foot = 0;
};

// A simulated robot's way along a plan.
class PlanFollower {
 public:
  // The task must outlive it.
  explicit PlanFollower(const v1::Task& task) : task_(task) {}

  void Begin(FootstepPlan plan, double phase);
  // After each control step.
  void Advance(double phase, const std::array<Vector3, 2>& soles_world_m);

  void Transfer(LaneArchive& archive);

  const FootstepPlan& plan() const { return plan_; }
  int next() const { return next_; }
  // `next`, and the share of that step which is done.
  double Progress(double phase) const;
  Command command() const {
    return {.footsteps = {FootstepAt(plan_, next_), FootstepAt(plan_, next_ + 1)}};
  }
  FootTargets TargetsAt(double phase) const;

 private:
  const v1::Footsteps& config() const { return task_.commands().footsteps(); }
  bool ByClock() const { return config().advance() == v1::ADVANCE_BY_CLOCK; }

  const v1::Task& task_;
  FootstepPlan plan_;
  int next_ = 0;
  double arrived_s_ = 0;
};

// From the nearer sole.
double DistanceToFeetM(const Vector3& point_m, const std::array<Vector3, 2>& soles_world_m);

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_COMMANDS_PLAN_FOLLOWER_H_
