// Tests of a task that take a second, and can save hours.
#ifndef STRIDE_ACTOR_TASK_REVIEW_H_
#define STRIDE_ACTOR_TASK_REVIEW_H_

#include <string>
#include <vector>

#include "actor/problem.h"

namespace stride {

struct Finding {
  std::string question;
  bool passed;
  std::string answer;
};

std::vector<Finding> ReviewTask(const Problem& problem);

}  // namespace stride

#endif  // STRIDE_ACTOR_TASK_REVIEW_H_
