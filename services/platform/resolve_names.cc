#include "services/platform/resolve_names.h"

#include "common/task/task.h"
#include "common/task/task_checks.h"
#include "common/task/task_loader.h"
#include "learner/run/run_folder.h"
#include "services/platform/process.h"

namespace stride {

absl::StatusOr<std::shared_ptr<const CompiledTask>> CompileTask(
    const std::string& task, std::span<const std::string> settings) {
  Diagnostics diagnostics;
  ABSL_ASSIGN_OR_RETURN(v1::TaskBundle bundle,
                        LoadTask(ConfigsPath(), task, settings, &diagnostics));
  return CompiledTask::Create(std::move(bundle), std::move(diagnostics));
}

absl::StatusOr<std::shared_ptr<const Policy>> FindPolicy(const std::string& name) {
  // A run that happens to have a shipped task's name is the user's own, and wins.
  std::error_code ignored;
  if (std::filesystem::is_directory(name, ignored)) return Policy::Load(FinalPolicyPath(name));
  ABSL_ASSIGN_OR_RETURN(const Path path, FindConfig(ConfigsPath(), "policies", ".policy", name));
  return Policy::Load(path);
}

absl::StatusOr<v1::TaskBundle> BundleOf(const Policy& policy) {
  v1::TaskBundle bundle;
  if (!bundle.ParseFromString(policy.description().task_bundle()) || !bundle.has_task()) {
    return Invalid("the policy carries no task to simulate it with");
  }
  Diagnostics diagnostics;
  CheckTask(bundle, &diagnostics);
  ABSL_RETURN_IF_ERROR(diagnostics.ToStatus());
  return bundle;
}

absl::StatusOr<std::shared_ptr<const CompiledTask>> CompiledTaskOf(const Policy& policy) {
  ABSL_ASSIGN_OR_RETURN(v1::TaskBundle bundle, BundleOf(policy));
  // A file of format 1 does not say how far its curricula came.
  if (const auto& stages = policy.description().origin().stages(); !stages.empty()) {
    v1::Levels levels;
    *levels.mutable_stages() = stages;
    *bundle.mutable_task() = TaskAt(bundle.task(), levels);
  }
  bundle.mutable_task()->clear_curricula();
  ABSL_ASSIGN_OR_RETURN(const auto created, CompiledTask::Create(std::move(bundle)));
  if (!std::ranges::equal(created->shape.interface().joints(), policy.interface().joints(), {},
                          &v1::PolicyJoint::name, &v1::PolicyJoint::name)) {
    return Invalid("the policy's joints are not those of the robot it carries");
  }
  auto compiled = std::make_shared<CompiledTask>(*created);
  compiled->path = policy.path();
  return compiled;
}

v1::Robot ShippedRobot(const std::string& name) {
  v1::TaskBundle bundle;
  Diagnostics diagnostics;
  const bool found =
      Path(name).filename() == name &&
      LoadRobot(ConfigsPath(), name, ConfigsPath() / "robots", &bundle, &diagnostics).ok();
  return found ? bundle.robot() : v1::Robot();
}

}  // namespace stride
