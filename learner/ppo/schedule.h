// How learning rates and weights change as training goes on.
#ifndef STRIDE_LEARNER_PPO_SCHEDULE_H_
#define STRIDE_LEARNER_PPO_SCHEDULE_H_

#include "stride/v1/task.pb.h"

namespace stride {

// Multiplies the entropy weight, the KL target and fixed learning rates in this update.
double AnnealFactor(const v1::Task& task, int64_t update);

double MaxActionStd(const v1::Task& task, int64_t update);

double AdaptRate(const v1::Adaptation& config, double rate, double kl, double anneal_factor);

}  // namespace stride

#endif  // STRIDE_LEARNER_PPO_SCHEDULE_H_
