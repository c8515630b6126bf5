#include "learner/ppo/schedule.h"

#include <algorithm>
#include <cmath>

#include "common/task/task.h"

namespace stride {

namespace {

// 1 until annealing starts, and 0 at the end of the task.
double AnnealingLeft(const v1::Task& task, int64_t update) {
  const double fraction = task.ppo().anneal().fraction();
  const double left = 1 - static_cast<double>(update) / UpdatesFor(task, task.steps());
  return fraction == 0 ? 1 : std::clamp(left / fraction, 0.0, 1.0);
}

}  // namespace

double AnnealFactor(const v1::Task& task, int64_t update) {
  return std::lerp(task.ppo().anneal().final_factor(), 1.0, AnnealingLeft(task, update));
}

double MaxActionStd(const v1::Task& task, int64_t update) {
  const double left = AnnealingLeft(task, update);
  if (left == 1 || !task.ppo().anneal().has_final_std()) return task.networks().max_std();
  return std::lerp(task.ppo().anneal().final_std(), task.networks().start_std(), left);
}

double AdaptRate(const v1::Adaptation& config, double rate, double kl, double anneal_factor) {
  return AdaptRate(config, rate, kl, anneal_factor,
                   [](bool condition, double yes, double no) { return condition ? yes : no; });
}

}  // namespace stride
