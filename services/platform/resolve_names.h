// What TASK and POLICY mean on a command line.
#ifndef STRIDE_SERVICES_PLATFORM_RESOLVE_NAMES_H_
#define STRIDE_SERVICES_PLATFORM_RESOLVE_NAMES_H_

#include <memory>
#include <span>
#include <string>

#include "actor/env/compiled_task.h"
#include "common/policy/policy.h"

namespace stride {

// A shipped task's name or a path, with key=value settings applied, fully checked.
absl::StatusOr<std::shared_ptr<const CompiledTask>> CompileTask(
    const std::string& task, std::span<const std::string> settings);

// A policy file, a run folder for its final policy, or a shipped task's name for its policy.
absl::StatusOr<std::shared_ptr<const Policy>> FindPolicy(const std::string& name);

// The task and robot that the policy carries.
absl::StatusOr<v1::TaskBundle> BundleOf(const Policy& policy);
// The same, compiled: at the levels that its weights were trained on, and with its own control
// path.
absl::StatusOr<std::shared_ptr<const CompiledTask>> CompiledTaskOf(const Policy& policy);

// The shipped robot file of this name; empty if there is none.
v1::Robot ShippedRobot(const std::string& name);

}  // namespace stride

#endif  // STRIDE_SERVICES_PLATFORM_RESOLVE_NAMES_H_
