#include "learner/nn/loss.h"

namespace stride {

namespace {

// Keeps the ratio finite.
constexpr double kMaxLogRatio = 20;

at::Tensor FromSquaredScores(const at::Tensor& squared_scores, const at::Tensor& log_std) {
  return squared_scores.sum(1).mul_(-0.5).sub_(log_std.sum());
}

}  // namespace

at::Tensor LogProbabilities(const at::Tensor& actions, const at::Tensor& means,
                            const at::Tensor& log_std) {
  return FromSquaredScores(actions.sub(means).mul_(log_std.neg().exp()).square_(), log_std);
}

PolicyLoss ClippedPolicyLoss(const at::Tensor& means, const at::Tensor& log_std,
                             const PolicyTargets& targets, double clip, double entropy_weight,
                             double minibatch_rows) {
  const double share = static_cast<double>(means.size(0)) / minibatch_rows;
  const at::Tensor precision = log_std.neg().exp_();
  const at::Tensor scores = targets.actions.sub(means).mul_(precision);
  const at::Tensor squared_scores = scores.square();
  const at::Tensor ratios = FromSquaredScores(squared_scores, log_std)
                                .sub_(targets.start_log_probabilities)
                                .clamp_max_(kMaxLogRatio)
                                .exp_();
  const at::Tensor gains = ratios.mul(targets.advantages);
  const at::Tensor clipped_gains = ratios.clamp(1 - clip, 1 + clip).mul_(targets.advantages);
  // The loss's derivative by each row's log-probability.
  const at::Tensor slopes = gains.mul(gains.le(clipped_gains)).div_(-minibatch_rows).unsqueeze(1);

  const at::Tensor log_change = targets.start_log_std.sub(log_std);
  const at::Tensor std_kl = log_change.mul(2).expm1_().div_(2).sub_(log_change).sum();
  const at::Tensor mean_kl = targets.start_means.sub(means).mul_(precision).square_().sum();
  return {
      .means_gradient = scores.mul_(precision).mul_(slopes),
      .log_std_gradient = squared_scores.sub_(1).mul_(slopes).sum(0).sub_(entropy_weight * share),
      .surrogate = gains.minimum(clipped_gains).sum().div_(-minibatch_rows),
      .kl = mean_kl.div_(2 * minibatch_rows).add_(std_kl, share)};
}

void AddMirrorGradient(const at::Tensor& means, const at::Tensor& mirror_matrix, double weight,
                       double minibatch_rows, const at::Tensor& means_gradient) {
  const int64_t rows = means.size(0);
  const at::Tensor errors =
      means.slice(0, 1, rows, 2).sub(means.slice(0, 0, rows, 2).mm(mirror_matrix));
  const double entries = minibatch_rows / 2 * static_cast<double>(means.size(1));
  means_gradient.slice(0, 1, rows, 2).add_(errors, 2 * weight / entries);
}

ValueLoss SquaredValueLoss(const at::Tensor& values, const at::Tensor& returns,
                           const at::Tensor& start_values, const at::Tensor& valid, double clip,
                           double minibatch_rows) {
  at::Tensor errors = values.sub(returns).mul_(valid);
  at::Tensor losses = errors.square();
  if (clip > 0) {
    const at::Tensor clipped = values.clamp(start_values.sub(clip), start_values.add(clip));
    const at::Tensor clipped_losses = clipped.sub(returns).mul_(valid).square_();
    errors.mul_(losses.ge(clipped_losses));
    losses = losses.maximum(clipped_losses);
  }
  return {errors.mul_(2 / minibatch_rows), losses.sum().div_(minibatch_rows)};
}

}  // namespace stride
