#include "services/lookup.h"

#include "common/config/task_checks.h"
#include "common/config/task_loader.h"
#include "learner/run_folder.h"
#include "services/machine.h"

namespace stride {

absl::StatusOr<std::shared_ptr<const Problem>> LoadProblem(const std::string& task,
                                                           std::span<const std::string> settings) {
  Problems problems;
  ABSL_ASSIGN_OR_RETURN(v1::TaskBundle bundle, LoadTask(ConfigsPath(), task, settings, &problems));
  return Problem::Create(std::move(bundle), std::move(problems));
}

absl::StatusOr<std::shared_ptr<const Policy>> FindPolicy(const std::string& name) {
  // A run that happens to have a shipped task's name is the user's own, and wins.
  std::error_code ignored;
  if (std::filesystem::is_directory(name, ignored)) return Policy::Load(FinalPolicyPath(name));
  ABSL_ASSIGN_OR_RETURN(const Path path, FindConfig(ConfigsPath(), "policies", ".policy", name));
  return Policy::Load(path);
}

absl::StatusOr<std::shared_ptr<const Problem>> ProblemOf(const Policy& policy) {
  v1::TaskBundle bundle;
  if (!bundle.ParseFromString(policy.description().task_bundle()) || !bundle.has_task()) {
    return Invalid("the policy carries no task to simulate it with");
  }
  Problems problems;
  CheckTask(bundle, &problems);
  ABSL_RETURN_IF_ERROR(problems.ToStatus());
  ABSL_ASSIGN_OR_RETURN(const auto created, Problem::Create(std::move(bundle)));
  if (!std::ranges::equal(created->shape.interface().joints(), policy.interface().joints(), {},
                          &v1::PolicyJoint::name, &v1::PolicyJoint::name)) {
    return Invalid("the policy's joints are not those of the robot it carries");
  }
  auto problem = std::make_shared<Problem>(*created);
  problem->path = policy.path();
  return problem;
}

}  // namespace stride
