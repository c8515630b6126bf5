#include "services/evaluation/footstep_request.h"

#include <cmath>

#include "absl/status/status_macros.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "actor/evaluation/walk_test.h"
#include "actor/model/stairs.h"
#include "common/base/status.h"
#include "common/footsteps/plan_file.h"
#include "common/task/diagnostics.h"
#include "common/task/task.h"

namespace stride {
namespace {

// Empty if any part is not a number.
std::vector<double> NumbersIn(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view part : absl::StrSplit(text, ',')) {
    if (!absl::SimpleAtod(part, &numbers.emplace_back()) || !std::isfinite(numbers.back()))
      return {};
  }
  return numbers;
}

absl::StatusOr<RequestedPlan> Search(const FootstepRequest& options, const v1::Stance& stance,
                                     const v1::StepLimits& limits) {
  const std::vector<double> pose = NumbersIn(options.goal);
  if (pose.size() != 3)
    return Invalid("--goal: expected X,Y,HEADING, but found ", Quoted(options.goal));
  const Footstep goal{{pose[0], pose[1], 0}, pose[2]};
  std::vector<Obstacle> obstacles;
  for (const std::string& text : options.obstacles) {
    const std::vector<double> v = NumbersIn(text);
    if (v.size() != 3 && v.size() != 5)
      return Invalid("--obstacle: expected X,Y,RADIUS or X1,Y1,X2,Y2,RADIUS, but found ",
                     Quoted(text));
    obstacles.push_back({{v[0], v[1], 0}, {v[v.size() - 3], v[v.size() - 2], 0}, v.back()});
  }
  ABSL_ASSIGN_OR_RETURN(FootstepPlan plan,
                        PlanRoute(CentreAtOrigin(stance), goal, obstacles, stance, limits));
  return RequestedPlan{std::move(plan), goal, std::move(obstacles)};
}

}  // namespace

absl::StatusOr<RequestedPlan> PlanFor(const CompiledTask& compiled, const FootstepRequest& options,
                                      const v1::TestSlice& test) {
  if (options.empty()) return RequestedPlan{TestPlan(compiled, test, 0)};
  if (!HasFootsteps(compiled.bundle.task()))
    return Invalid(
        "--plan and --goal need a policy that follows footsteps, such as jvrc1-footsteps");
  const v1::Stance& stance = compiled.path.interface().stance();
  const v1::StepLimits& limits = test.trained().steps();
  if (options.plan.empty()) return Search(options, stance, limits);
  ABSL_ASSIGN_OR_RETURN(const PlanFile file, PlanFile::Load(options.plan));
  ABSL_ASSIGN_OR_RETURN(FootstepPlan plan, MakePlan(CentreAtOrigin(stance), file.steps, stance,
                                                    limits, [&](int i) { return file.places[i]; }));
  return RequestedPlan{OnTheFloor(std::move(plan))};
}

}  // namespace stride
