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
  const double ratio = kl / (config.target_kl() * anneal_factor);
  if (ratio > config.band().max()) rate /= config.factor();
  // A minibatch that the policy has not yet moved on says nothing about the rate.
  if (ratio < config.band().min() && kl > 0) rate *= config.factor();
  return std::clamp(rate, config.min_rate(), config.max_rate());
}

}  // namespace stride
