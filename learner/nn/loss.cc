#include "learner/nn/loss.h"

namespace stride {

namespace {

at::Tensor FromSquaredScores(const at::Tensor& squared_scores, const at::Tensor& log_std) {
  return squared_scores.sum(1).mul_(-0.5).sub_(log_std.sum());
}

}  // namespace

at::Tensor LogProbabilities(const at::Tensor& actions, const at::Tensor& means,
                            const at::Tensor& log_std) {
  return FromSquaredScores(actions.sub(means).mul_(log_std.neg().exp()).square_(), log_std);
}

at::Tensor LagWeights(const at::Tensor& start_log_probabilities,
                      const at::Tensor& collected_log_probabilities, double most) {
  return start_log_probabilities.sub(collected_log_probabilities).clamp_max_(std::log(most)).exp_();
}

PolicyLoss::PolicyLoss(const at::Tensor& means, const at::Tensor& log_std, PolicyTargets targets,
                       double clip, double minibatch_rows)
    : means_(means),
      log_std_(log_std),
      targets_(std::move(targets)),
      minibatch_rows_(minibatch_rows),
      share_(static_cast<double>(means.size(0)) / minibatch_rows),
      precision_(log_std.neg().exp_()),
      scores_(targets_.actions.sub(means).mul_(precision_)),
      squared_scores_(scores_.square()) {
  const at::Tensor ratios = FromSquaredScores(squared_scores_, log_std)
                                .sub_(targets_.start_log_probabilities)
                                .clamp_max_(kMaxLogRatio)
                                .exp_();
  gains_ = ratios.mul(targets_.advantages);
  clipped_gains_ = ratios.clamp_(1 - clip, 1 + clip).mul_(targets_.advantages);
  slopes_ = gains_.mul(gains_.le(clipped_gains_)).div_(-minibatch_rows).unsqueeze(1);
}

at::Tensor PolicyLoss::MeansGradient() const { return scores_.mul(precision_).mul_(slopes_); }

at::Tensor PolicyLoss::LogStdGradient(const at::Tensor& entropy_weight) const {
  return squared_scores_.sub(1).mul_(slopes_).sum(0).sub_(entropy_weight.mul(share_));
}

at::Tensor PolicyLoss::Surrogate() const {
  return gains_.minimum(clipped_gains_).sum().div_(-minibatch_rows_);
}

at::Tensor PolicyLoss::Kl() const {
  const at::Tensor log_change = targets_.start_log_std.sub(log_std_);
  const at::Tensor std_kl = log_change.mul(2).expm1_().div_(2).sub_(log_change).sum();
  const at::Tensor mean_kl = targets_.start_means.sub(means_).mul_(precision_).square_().sum();
  return mean_kl.div_(2 * minibatch_rows_).add_(std_kl, share_);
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
