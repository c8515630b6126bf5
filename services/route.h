// The footsteps that a user asks for, for a simulated robot that starts at the origin.
#ifndef STRIDE_SERVICES_ROUTE_H_
#define STRIDE_SERVICES_ROUTE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "actor/problem.h"
#include "common/files.h"
#include "common/footsteps/planner.h"

namespace stride {

struct RouteOptions {
  bool empty() const { return plan.empty() && goal.empty(); }

  // A CSV file of footsteps; or "x,y,heading".
  Path plan;
  std::string goal;
  // Each is a post, "x,y,radius", or a wall, "x1,y1,x2,y2,radius".
  std::vector<std::string> obstacles;
};

struct Route {
  // On the floor. Empty for a policy that takes velocity commands.
  FootstepPlan plan;
  // If the plan was searched for.
  std::optional<Footstep> goal{};
  std::vector<Obstacle> obstacles{};
};

// Refuses what the policy cannot walk. With empty options it is the plan of the test's first
// episode.
absl::StatusOr<Route> RouteFor(const Problem& problem, const RouteOptions& options,
                               const v1::TestSlice& test);

}  // namespace stride

#endif  // STRIDE_SERVICES_ROUTE_H_
