// The losses of loss.h in one pass over the rows, for a CPU, where each of LibTorch's many small
// operations costs more to call than to do. Tensors are contiguous.
#ifndef STRIDE_LEARNER_NN_CPU_LOSS_H_
#define STRIDE_LEARNER_NN_CPU_LOSS_H_

#include "learner/nn/loss.h"

namespace stride {

void WriteLogProbabilities(const at::Tensor& actions, const at::Tensor& means,
                           const at::Tensor& log_std, const at::Tensor& out);

struct PolicyMeasures {
  float surrogate, kl;
};
// As PolicyLoss. It writes the two gradients.
PolicyMeasures FusedPolicyLoss(const at::Tensor& means, const at::Tensor& log_std,
                               const PolicyTargets& targets, double clip, double minibatch_rows,
                               double entropy_weight, const at::Tensor& means_gradient,
                               const at::Tensor& log_std_gradient);

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_CPU_LOSS_H_
