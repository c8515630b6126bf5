#ifndef STRIDE_ACTOR_ENV_COMPILED_TASK_H_
#define STRIDE_ACTOR_ENV_COMPILED_TASK_H_

#include <memory>
#include <vector>

#include "actor/env/task_inputs.h"
#include "actor/model/makers_model.h"
#include "common/policy/control_path.h"
#include "stride/v1/rollout.pb.h"

namespace stride {

// A task checked against its robot's model, with every name resolved. Immutable.
struct CompiledTask {
  // `diagnostics` may hold the places of the task's keys, for better messages.
  static absl::StatusOr<std::shared_ptr<const CompiledTask>> Create(v1::TaskBundle bundle,
                                                                    Diagnostics diagnostics = {});

  // With the reward terms' parameters written out.
  v1::TaskBundle bundle;
  // At the task's physics, and at the walk test's.
  std::shared_ptr<const RobotModel> robot, test_robot;
  // The one that trains, and if the task asked for another, why it cannot.
  v1::Engine engine;
  std::string engine_note;
  ControlPath path;
  std::vector<ResolvedInput> actor_inputs, critic_inputs;
  v1::TensorSpec shape;
  // If set, `test_robot` is made from this, and nothing may train.
  std::shared_ptr<const MakersModel> makers{};

  // The same task, to be tested on a maker's model of its robot.
  absl::StatusOr<std::shared_ptr<const CompiledTask>> On(const ModelRequest& request) const;
  // A robot like `test_robot`, for another task of the same joints, or on other ground.
  absl::StatusOr<std::shared_ptr<RobotModel>> BuildTestRobot(
      const v1::TaskBundle& changed, const GroundLayout& ground,
      v1::Collisions collisions = v1::COLLISIONS_ALL) const;

  // Why a test cannot be run under these conditions; or nothing.
  std::string ConditionsProblem(const v1::Conditions& conditions) const;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_COMPILED_TASK_H_
