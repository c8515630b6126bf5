// PPO's losses with their gradients. Each is a sum over the rows it is given, divided by
// `minibatch_rows`, so the parts of a minibatch add up to the whole.
#ifndef STRIDE_LEARNER_NN_LOSS_H_
#define STRIDE_LEARNER_NN_LOSS_H_

#include <ATen/core/Tensor.h>

namespace stride {

// Keeps the ratio finite.
inline constexpr double kMaxLogRatio = 20;

// Of a diagonal Gaussian, for each row, without the constant term.
at::Tensor LogProbabilities(const at::Tensor& actions, const at::Tensor& means,
                            const at::Tensor& log_std);

// How much likelier each sample is under the policy that an update starts from than under the older
// one that collected it, up to `most`.
at::Tensor LagWeights(const at::Tensor& start_log_probabilities,
                      const at::Tensor& collected_log_probabilities, double most);

// "Start" is the policy at the start of the update, which ratios and KL are taken against.
struct PolicyTargets {
  at::Tensor actions;
  // Times the lag weight, and zero for a diverged step.
  at::Tensor advantages;
  at::Tensor start_means, start_log_std, start_log_probabilities;
};

// The clipped surrogate minus the weighted entropy. Only the means' gradient holds up the backward
// pass, so the rest is worked out on demand. The arguments must not change meanwhile.
class PolicyLoss {
 public:
  PolicyLoss(const at::Tensor& means, const at::Tensor& log_std, PolicyTargets targets, double clip,
             double minibatch_rows);

  at::Tensor MeansGradient() const;
  // The weight is a float64 scalar.
  at::Tensor LogStdGradient(const at::Tensor& entropy_weight) const;
  // Scalars.
  at::Tensor Surrogate() const;
  at::Tensor Kl() const;

 private:
  at::Tensor means_, log_std_;
  PolicyTargets targets_;
  double minibatch_rows_, share_;
  at::Tensor precision_, scores_, squared_scores_, gains_, clipped_gains_;
  // The loss's derivative by each row's log-probability.
  at::Tensor slopes_;
};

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
