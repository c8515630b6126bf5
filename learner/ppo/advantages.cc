#include "learner/ppo/advantages.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <vector>

#include "common/base/geometry.h"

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

void BalanceAdvantages(std::span<const float> values, double share, std::span<float> advantages) {
  constexpr size_t kBands = 16;
  const size_t count = values.size();
  std::vector<std::pair<float, int>> ranked;
  for (int i = 0; const float value : values) ranked.emplace_back(value, i++);
  if (std::ranges::any_of(values, [](float value) { return std::isnan(value); })) return;
  std::ranges::sort(ranked);
  for (size_t band = 0; band < kBands; ++band) {
    const size_t first = count * band / kBands, end = count * (band + 1) / kBands;
    const auto members = std::span(ranked).subspan(first, end - first) | std::views::values;
    double squares = 0;
    for (const int i : members) squares += Square(advantages[i]);
    if (squares == 0) continue;
    const double gain = std::pow(squares / static_cast<double>(end - first), -share / 2);
    for (const int i : members) advantages[i] = static_cast<float>(advantages[i] * gain);
  }
}

}  // namespace stride
