#ifndef STRIDE_SERVICES_EVALUATION_SUBJECT_H_
#define STRIDE_SERVICES_EVALUATION_SUBJECT_H_

#include <memory>
#include <string>
#include <vector>

#include "actor/env/compiled_task.h"
#include "common/policy/policy.h"
#include "common/task/test_slices.h"

namespace stride {

// Another model to test a policy on, as the user gives it.
struct ModelChoice {
  // A maker's MJCF or URDF, or a shipped robot's name. Empty for the policy's own model.
  std::string file;
  // Each is JOINTS=KP,KD.
  std::vector<std::string> holds{};
  int hull_vertices = -1;
};

// A policy, which must outlive this, with the robot and the task that it is tested on.
struct Subject {
  static absl::StatusOr<Subject> Of(const Policy& policy, const ModelChoice& model = {});

  const v1::Task& task() const { return compiled->bundle.task(); }
  TestSubject tests() const { return {task(), policy->description().trained()}; }
  // The file's name, or empty for the policy's own model.
  std::string ModelName() const {
    return compiled->makers == nullptr ? "" : compiled->makers->name;
  }
  // The shipped robot of the policy's name, if it has joints that this model lacks; or nothing.
  std::string WholeRobot() const;
  // What a user must know of the model, to trust a result on it.
  std::vector<std::string> Notes() const;
  // Refuses conditions from a command line that do not apply to this policy.
  absl::Status Check(const v1::Conditions& conditions) const;

  const Policy* policy;
  std::shared_ptr<const CompiledTask> compiled;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_EVALUATION_SUBJECT_H_
