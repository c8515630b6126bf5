// PPO's losses with their gradients. Each is a sum over the rows it is given, divided by
// `minibatch_rows`, so the parts of a minibatch add up to the whole.
#ifndef STRIDE_LEARNER_NN_LOSS_H_
#define STRIDE_LEARNER_NN_LOSS_H_

#include <ATen/core/Tensor.h>

namespace stride {

// Of a diagonal Gaussian, for each row, without the constant term.
at::Tensor LogProbabilities(const at::Tensor& actions, const at::Tensor& means,
                            const at::Tensor& log_std);

// "Start" is the policy at the start of the update, which ratios and KL are taken against.
struct PolicyTargets {
  at::Tensor actions;
  // Times the lag weight, and zero for a diverged step.
  at::Tensor advantages;
  at::Tensor start_means, start_log_std, start_log_probabilities;
};

struct PolicyLoss {
  at::Tensor means_gradient, log_std_gradient;
  // Scalars.
  at::Tensor surrogate, kl;
};

// The clipped surrogate minus the weighted entropy.
PolicyLoss ClippedPolicyLoss(const at::Tensor& means, const at::Tensor& log_std,
                             const PolicyTargets& targets, double clip, double entropy_weight,
                             double minibatch_rows);

// Even rows are samples and odd rows their mirror images. Pulls each odd row's mean toward the even
// row's times `mirror_matrix`, by mean squared error, and adds that to `means_gradient`.
void AddMirrorGradient(const at::Tensor& means, const at::Tensor& mirror_matrix, double weight,
                       double minibatch_rows, const at::Tensor& means_gradient);

struct ValueLoss {
  at::Tensor gradient, loss;
};

// Squared error; with a `clip` above zero, the larger of that and the error of the value clipped to
// within `clip` of `start_values`. All are vectors.
ValueLoss SquaredValueLoss(const at::Tensor& values, const at::Tensor& returns,
                           const at::Tensor& start_values, const at::Tensor& valid, double clip,
                           double minibatch_rows);

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_LOSS_H_
