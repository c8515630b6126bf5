// Tests of a task that take a second, and can save hours.
#ifndef STRIDE_ACTOR_EVALUATION_TASK_REVIEW_H_
#define STRIDE_ACTOR_EVALUATION_TASK_REVIEW_H_

#include <string>
#include <vector>

#include "actor/env/compiled_task.h"

namespace stride {

struct Finding {
  std::string question;
  bool passed;
  std::string answer;
};

// Rewards are those at these levels, or without any the task's own.
std::vector<Finding> ReviewTask(const std::shared_ptr<const CompiledTask>& compiled,
                                const std::optional<v1::Levels>& levels = std::nullopt);

}  // namespace stride

#endif  // STRIDE_ACTOR_EVALUATION_TASK_REVIEW_H_
