// Plans of footsteps, and whether a policy can walk them.
#ifndef STRIDE_COMMON_FOOTSTEPS_PLAN_H_
#define STRIDE_COMMON_FOOTSTEPS_PLAN_H_

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/policy/sensor_frame.h"
#include "stride/v1/policy.pb.h"

namespace stride {

inline constexpr size_t kMaxFootsteps = 10000;

// One footstep for each half of a gait cycle: even ones are the right foot's. The first two do not
// lift, and are where the robot stands.
using FootstepPlan = std::vector<Footstep>;

// 0 is left and 1 is right.
inline int FootOf(size_t index) { return index % 2 == 0 ? 1 : 0; }
// 1 for the left foot's steps, and -1 for the right's.
inline double SideOf(size_t index) { return index % 2 == 0 ? -1 : 1; }
// The plan's index for this phase, given that for the control step before.
inline int AdvanceByClock(int index, double phase) {
  return index + ((phase >= 0.5) != (index % 2 == 1));
}

// A footstep as measured from the other foot. Positive turns are to the left.
struct StepShape {
  double forward_m = 0, width_m = 0, rise_m = 0, turn_rad = 0;
};

// Footstep number `index`, which is `step` on from the one before it; and the reverse.
Footstep TakeStep(const Footstep& before, const StepShape& step, size_t index);
StepShape StepBetween(const Footstep& before, const Footstep& after, size_t index);

// Before the plan's start and past its end, the foot stays.
Footstep FootstepAt(std::span<const Footstep> plan, int index);

// The point between the soles of a robot that stands with its base here.
Footstep CentreUnder(const Vector3& base_m, double yaw_rad, const v1::Stance& stance);
// Of a robot over the origin that faces along x.
inline Footstep CentreAtOrigin(const v1::Stance& stance) { return {{stance.forward_m(), 0, 0}}; }
// The two footsteps that begin a plan.
FootstepPlan StandAt(const Footstep& centre, const v1::Stance& stance);
// Adds a step that puts the feet side by side, unless they are.
void ClosePlan(const v1::Stance& stance, FootstepPlan* plan);

// Whether every length of the step is within the limits, give or take `slack_m`.
bool CanTake(const StepShape& step, const v1::StepLimits& limits, double slack_m = 0);

// The closed plan that takes `steps` from a stand at `centre`. The first is taken by the foot on
// whose side it lies, and the rest alternate. An error names the first that is out of reach, by
// `name_of` its place in `steps`.
absl::StatusOr<FootstepPlan> MakePlan(const Footstep& centre, std::span<const Footstep> steps,
                                      const v1::Stance& stance, const v1::StepLimits& limits,
                                      const std::function<std::string(int)>& name_of = nullptr);

// Whether the command's footsteps are near enough to the base for training to have seen the like.
bool IsNearFootsteps(const Command& command, const Vector3& base_m, const v1::Stance& stance,
                     const v1::StepLimits& limits);

}  // namespace stride

#endif  // STRIDE_COMMON_FOOTSTEPS_PLAN_H_
