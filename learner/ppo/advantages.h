#ifndef STRIDE_LEARNER_PPO_ADVANTAGES_H_
#define STRIDE_LEARNER_PPO_ADVANTAGES_H_

#include <span>

#include "stride/v1/rollout.pb.h"

namespace stride {

// One environment's T steps.
struct Trajectory {
  std::span<const float> rewards;
  // Of v1::Outcome.
  std::span<const int> outcomes;
  // T + 1: of the state before each step, and after the last.
  std::span<const float> values;
};

// Generalised advantage estimation. A fall is worth nothing after it. A time-out is worth its final
// state's value, which is taken from the front of `timeout_values`. A diverged step gets zero, and
// the step before it ends on its own next value.
void EstimateAdvantages(const Trajectory& trajectory, double gamma, double lambda,
                        std::span<const float>* timeout_values, std::span<float> advantages);

// Sorts the steps into bands by their states' values, and divides each band's advantages by their
// root mean square to the power `share`. A step's gain does not depend on its own action, so the
// best action in each state stays the same.
void BalanceAdvantages(std::span<const float> values, double share, std::span<float> advantages);

}  // namespace stride

#endif  // STRIDE_LEARNER_PPO_ADVANTAGES_H_
