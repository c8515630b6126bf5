// The inputs of a task's policy and critic.
#ifndef STRIDE_ACTOR_ENV_TASK_INPUTS_H_
#define STRIDE_ACTOR_ENV_TASK_INPUTS_H_

#include <span>
#include <string>
#include <vector>

#include "common/policy/inputs.h"
#include "common/task/diagnostics.h"
#include "stride/v1/rollout.pb.h"
#include "stride/v1/task.pb.h"

namespace stride {

class ExpressionCheck;
struct RobotModel;

// The built-in inputs that only the critic may have.
std::span<const InputKind> PrivilegedKinds();

struct ResolvedInput {
  // With a scale for each of its numbers.
  v1::PolicyInput input;
  double noise = 0;
};

struct ResolvedFrame {
  std::vector<ResolvedInput> inputs;
  v1::MirrorMap mirror;
};

// Mistakes go to `diagnostics`.
ResolvedFrame ResolveInputs(const v1::Task& task, bool of_critic, const RobotModel& robot,
                            ExpressionCheck* expressions, Diagnostics* diagnostics);

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_TASK_INPUTS_H_
