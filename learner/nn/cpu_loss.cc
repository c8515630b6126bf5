#include "learner/nn/cpu_loss.h"

#include <algorithm>
#include <cmath>

#include "common/policy/sensor_frame.h"
#include "learner/nn/tensors.h"

namespace stride {

namespace {

using Numbers = std::array<float, kMaxJoints>;

struct Gaussian {
  explicit Gaussian(const at::Tensor& log_std) : size(static_cast<int>(log_std.numel())) {
    for (int j = 0; const float value : SpanOf(log_std)) {
      precisions[j++] = std::exp(-value);
      log_std_sum += value;
    }
  }
  // Also writes how many deviations each action is from its mean.
  float LogProbability(const float* actions, const float* means, Numbers& scores) const {
    float squares = 0;
    for (int j = 0; j < size; ++j) {
      scores[j] = (actions[j] - means[j]) * precisions[j];
      squares += scores[j] * scores[j];
    }
    return -squares / 2 - log_std_sum;
  }

  int size;
  Numbers precisions{};
  float log_std_sum = 0;
};

}  // namespace

void WriteLogProbabilities(const at::Tensor& actions, const at::Tensor& means,
                           const at::Tensor& log_std, const at::Tensor& out) {
  const Gaussian gaussian(log_std);
  const float *action = actions.data_ptr<float>(), *mean = means.data_ptr<float>();
  Numbers scores;
  for (float& value : SpanOf(out))
    value = gaussian.LogProbability(std::exchange(action, action + gaussian.size),
                                    std::exchange(mean, mean + gaussian.size), scores);
}

PolicyMeasures FusedPolicyLoss(const at::Tensor& means, const at::Tensor& log_std,
                               const PolicyTargets& targets, double clip, double minibatch_rows,
                               double entropy_weight, const at::Tensor& means_gradient,
                               const at::Tensor& log_std_gradient) {
  const Gaussian gaussian(log_std);
  const int size = gaussian.size;
  const std::span<const float> advantages = SpanOf(targets.advantages),
                               starts = SpanOf(targets.start_log_probabilities);
  const float *action = targets.actions.data_ptr<float>(), *mean = means.data_ptr<float>(),
              *start_mean = targets.start_means.data_ptr<float>();
  auto* gradient = means_gradient.data_ptr<float>();
  Numbers scores, by_log_std{}, moved{};
  double gains = 0;
  for (size_t row = 0; row < advantages.size();
       ++row, action += size, mean += size, start_mean += size, gradient += size) {
    const float ratio = std::exp(
        std::min<float>(gaussian.LogProbability(action, mean, scores) - starts[row], kMaxLogRatio));
    const float gain = ratio * advantages[row],
                clipped_gain = std::clamp<float>(ratio, 1 - clip, 1 + clip) * advantages[row];
    const auto slope = static_cast<float>(gain * (gain <= clipped_gain) / -minibatch_rows);
    gains += std::min(gain, clipped_gain);
    for (int j = 0; j < size; ++j) {
      gradient[j] = slope * scores[j] * gaussian.precisions[j];
      by_log_std[j] += slope * (scores[j] * scores[j] - 1);
      moved[j] += (start_mean[j] - mean[j]) * (start_mean[j] - mean[j]);
    }
  }
  const double share = static_cast<double>(advantages.size()) / minibatch_rows;
  double kl = 0;
  for (int j = 0; float& value : SpanOf(log_std_gradient)) {
    const double log_change = SpanOf(targets.start_log_std)[j] - SpanOf(log_std)[j];
    kl += moved[j] * Square(gaussian.precisions[j]) / (2 * minibatch_rows) +
          share * (std::expm1(2 * log_change) / 2 - log_change);
    value = static_cast<float>(by_log_std[j++] - entropy_weight * share);
  }
  return {static_cast<float>(gains / -minibatch_rows), static_cast<float>(kl)};
}

}  // namespace stride
