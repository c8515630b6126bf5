// The footsteps that a user asks for, for a simulated robot that starts at the origin.
#ifndef STRIDE_SERVICES_EVALUATION_FOOTSTEP_REQUEST_H_
#define STRIDE_SERVICES_EVALUATION_FOOTSTEP_REQUEST_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "actor/env/compiled_task.h"
#include "common/base/files.h"
#include "common/footsteps/planner.h"

namespace stride {

struct FootstepRequest {
  bool empty() const { return plan.empty() && goal.empty(); }

  // A CSV file of footsteps; or "x,y,heading".
  Path plan;
  std::string goal;
  // Each is a post, "x,y,radius", or a wall, "x1,y1,x2,y2,radius".
  std::vector<std::string> obstacles;
};

struct RequestedPlan {
  // On the floor. Empty for a policy that takes velocity commands.
  FootstepPlan plan;
  // If the plan was searched for.
  std::optional<Footstep> goal{};
  std::vector<Obstacle> obstacles{};
};

// Refuses what the policy cannot walk. With empty options it is the plan of the test's first
// episode.
absl::StatusOr<RequestedPlan> PlanFor(const CompiledTask& compiled, const FootstepRequest& options,
                                      const v1::TestSlice& test);

}  // namespace stride

#endif  // STRIDE_SERVICES_EVALUATION_FOOTSTEP_REQUEST_H_
