// A search for footsteps over level ground.
#ifndef STRIDE_COMMON_FOOTSTEPS_PLANNER_H_
#define STRIDE_COMMON_FOOTSTEPS_PLANNER_H_

#include <span>

#include "absl/status/statusor.h"
#include "common/footsteps/plan.h"

namespace stride {

inline constexpr double kMaxRouteM = 100;

// All that is within `radius_m` of a line on the ground: a wall, or with equal ends a post. Heights
// are ignored.
struct Obstacle {
  Vector3 from_m{}, to_m{};
  double radius_m = 0;
};

// From a point to the nearest obstacle's surface.
double ClearanceM(const Vector3& point_m, std::span<const Obstacle> obstacles);
// How far the middle of the body stays from obstacles.
inline double BodyRadiusM(const v1::Stance& stance) { return 3.5 * stance.half_width_m(); }

// A closed plan between two stands, at the goal's height. Both are points between the soles. Start,
// goal and obstacles must fit in a square kMaxRouteM across. It takes milliseconds, and at worst a
// few seconds.
absl::StatusOr<FootstepPlan> PlanRoute(const Footstep& start, const Footstep& goal,
                                       std::span<const Obstacle> obstacles,
                                       const v1::Stance& stance, const v1::StepLimits& limits);

}  // namespace stride

#endif  // STRIDE_COMMON_FOOTSTEPS_PLANNER_H_
