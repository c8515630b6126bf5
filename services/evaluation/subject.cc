#include "services/evaluation/subject.h"

#include "actor/evaluation/walk_test.h"
#include "common/task/task_loader.h"
#include "services/platform/process.h"
#include "services/platform/resolve_names.h"

namespace stride {

absl::StatusOr<Subject> Subject::Of(const Policy& policy, const ModelChoice& model) {
  ABSL_ASSIGN_OR_RETURN(auto compiled, CompiledTaskOf(policy));
  if (model.file.empty()) return Subject{&policy, std::move(compiled)};
  const auto file = FindConfig(ConfigsPath(), "robots", ".xml", model.file);
  ABSL_RETURN_IF_ERROR(At("--model", file.status()));
  ABSL_ASSIGN_OR_RETURN(compiled,
                        compiled->On({*file, model.holds, ShippedRobot(policy.interface().robot()),
                                      model.hull_vertices}));
  return Subject{&policy, std::move(compiled)};
}

std::string Subject::WholeRobot() const {
  const v1::Robot shipped = ShippedRobot(policy->interface().robot());
  return std::cmp_less(compiled->test_robot->joints.size(),
                       shipped.joints_size() + shipped.frozen_joints_size())
             ? shipped.name()
             : "";
}

std::vector<std::string> Subject::Notes() const {
  if (compiled->makers != nullptr) return compiled->makers->notes;
  const std::string whole = WholeRobot();
  if (whole.empty() && compiled->test_robot->welded_joints.empty()) return {};
  return {
      absl::StrCat("The model that this policy carries is rigid where the real robot has held "
                   "joints, so this result says little "
                   "about the robot. Test it on the whole robot with --model ",
                   whole.empty() ? "FILE" : whole, ".")};
}

absl::Status Subject::Check(const v1::Conditions& conditions) const {
  if (const std::string why = compiled->ConditionsProblem(conditions); !why.empty())
    return Invalid(why);
  if (!conditions.has_rise_m()) return absl::OkStatus();
  v1::TestSlice probe = tests().WalkTest(conditions, 0, 4);
  probe.mutable_conditions()->set_rise_m(0.1);
  for (int index = 0; index < probe.episodes(); ++index) {
    const FootstepPlan plan = TestPlan(*compiled, probe, index);
    if (std::ranges::any_of(plan, [](const Footstep& step) { return step.position_m[2] != 0; }))
      return absl::OkStatus();
  }
  return Invalid(
      "--rise applies only to a policy that follows footsteps, in a mode that has stairs");
}

}  // namespace stride
