// How learning rates and weights change as training goes on.
#ifndef STRIDE_LEARNER_PPO_SCHEDULE_H_
#define STRIDE_LEARNER_PPO_SCHEDULE_H_

#include "stride/v1/task.pb.h"

namespace stride {

// Multiplies the entropy weight, the KL target and fixed learning rates in this update.
double AnnealFactor(const v1::Task& task, int64_t update);

double MaxActionStd(const v1::Task& task, int64_t update);

// For any kind of number, so that a device can adapt its rate without the host. `where` is ?: for
// it.
template <typename Number>
Number AdaptRate(const v1::Adaptation& config, Number rate, const Number& kl,
                 const Number& anneal_factor, const auto& where) {
  const Number ratio = kl / (config.target_kl() * anneal_factor);
  rate = where(ratio > config.band().max(), rate / config.factor(), rate);
  // A minibatch that the policy has not yet moved on says nothing about the rate.
  rate = where(kl > 0, where(ratio < config.band().min(), rate * config.factor(), rate), rate);
  rate = where(rate < config.min_rate(), config.min_rate(), rate);
  return where(rate > config.max_rate(), config.max_rate(), rate);
}

double AdaptRate(const v1::Adaptation& config, double rate, double kl, double anneal_factor);

}  // namespace stride

#endif  // STRIDE_LEARNER_PPO_SCHEDULE_H_
