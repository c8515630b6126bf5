#include "learner/schedule.h"

#include <algorithm>
#include <cmath>

#include "common/task.h"

namespace stride {

double AnnealFactor(const v1::Task& task, int64_t update) {
  const v1::Anneal& anneal = task.ppo().anneal();
  if (anneal.fraction() == 0) return 1;
  const double left = 1 - static_cast<double>(update) / UpdatesFor(task, task.steps());
  return std::lerp(anneal.final_factor(), 1.0, std::clamp(left / anneal.fraction(), 0.0, 1.0));
}

double AdaptRate(const v1::Adaptation& config, double rate, double kl, double anneal_factor) {
  const double ratio = kl / (config.target_kl() * anneal_factor);
  if (ratio > config.band().max()) rate /= config.factor();
  // A minibatch that the policy has not yet moved on says nothing about the rate.
  if (ratio < config.band().min() && kl > 0) rate *= config.factor();
  return std::clamp(rate, config.min_rate(), config.max_rate());
}

}  // namespace stride
