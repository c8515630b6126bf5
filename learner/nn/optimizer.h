#ifndef STRIDE_LEARNER_NN_OPTIMIZER_H_
#define STRIDE_LEARNER_NN_OPTIMIZER_H_

#include "common/base/status.h"
#include "learner/nn/mlp.h"
#include "stride/v1/checkpoint.pb.h"

namespace stride {

// Adam with gradient clipping, on one Mlp, which must outlive it.
class Optimizer {
 public:
  // A `tie` that is not empty keeps the parameters equal to their own mirror image.
  Optimizer(Mlp* mlp, const v1::MirrorMap& tie);

  // Makes freshly drawn parameters obey the tie, at the same variance.
  void TieParameters();
  bool ParametersAreTied() const;

  // Spoils `gradient`. False, with nothing changed, if it is not finite.
  bool Step(const at::Tensor& gradient, double rate, double max_norm);

  void Save(v1::OptimizerState* state) const;
  absl::Status Restore(const v1::OptimizerState& state);

 private:
  const at::Tensor& Mirrored(const at::Tensor& flat) const;

  Mlp* mlp_;
  at::Tensor first_moments_, second_moments_;
  int64_t steps_ = 0;
  at::Tensor tie_sources_, tie_signs_;
  mutable at::Tensor mirrored_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_OPTIMIZER_H_
