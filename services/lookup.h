// What TASK and POLICY mean on a command line.
#ifndef STRIDE_SERVICES_LOOKUP_H_
#define STRIDE_SERVICES_LOOKUP_H_

#include <memory>
#include <span>
#include <string>

#include "actor/problem.h"
#include "common/policy.h"

namespace stride {

// A shipped task's name or a path, with key=value settings applied, fully checked.
absl::StatusOr<std::shared_ptr<const Problem>> LoadProblem(const std::string& task,
                                                           std::span<const std::string> settings);

// A policy file, a run folder for its final policy, or a shipped task's name for its policy.
absl::StatusOr<std::shared_ptr<const Policy>> FindPolicy(const std::string& name);

// The task and robot that the policy carries, with the policy's own control path.
absl::StatusOr<std::shared_ptr<const Problem>> ProblemOf(const Policy& policy);

}  // namespace stride

#endif  // STRIDE_SERVICES_LOOKUP_H_
