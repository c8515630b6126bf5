#include "learner/ppo/advantages.h"

#include <algorithm>

namespace stride {

void EstimateAdvantages(const Trajectory& trajectory, double gamma, double lambda,
                        std::span<const float>* timeout_values, std::span<float> advantages) {
  const auto& [rewards, outcomes, values] = trajectory;
  const size_t timeouts = std::ranges::count(outcomes, v1::OUTCOME_TIMED_OUT);
  size_t timeout = timeouts;
  double advantage = 0;
  for (size_t t = rewards.size(); t-- > 0;) {
    double future = 0;
    if (outcomes[t] == v1::OUTCOME_RUNNING) future = values[t + 1] + lambda * advantage;
    if (outcomes[t] == v1::OUTCOME_TIMED_OUT) future = (*timeout_values)[--timeout];
    advantage = outcomes[t] == v1::OUTCOME_DIVERGED ? 0 : rewards[t] + gamma * future - values[t];
    advantages[t] = static_cast<float>(advantage);
  }
  *timeout_values = timeout_values->subspan(timeouts);
}

}  // namespace stride
