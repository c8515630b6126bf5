#ifndef STRIDE_LEARNER_NN_OPTIMIZER_H_
#define STRIDE_LEARNER_NN_OPTIMIZER_H_

#include <array>
#include <optional>
#include <vector>

#include "common/base/status.h"
#include "learner/nn/mirror.h"
#include "learner/nn/mlp.h"
#include "learner/nn/muon.h"
#include "stride/v1/checkpoint.pb.h"

namespace stride {

// Adam, or Muon and Adam, with gradient clipping, on one Mlp, which must outlive it.
class Optimizer {
 public:
  // It keeps a symmetric network symmetric.
  explicit Optimizer(Mlp* mlp, bool muon = false);

  // Makes freshly drawn parameters obey the tie, at the same variance.
  void TieParameters();

  // `rate` is a float64 scalar on the device. It holds for the steps that follow.
  void SetRate(const at::Tensor& rate) { rate_.copy_(rate); }
  // Spoils `gradient`. Reads nothing back, so one that is not finite spoils the parameters too.
  void Step(const at::Tensor& gradient, double max_norm);

  // Notes the state that Undo returns to.
  void Mark();
  // Whether every gradient since then was finite. Waits for the device.
  bool StayedFinite() const;
  void Undo();

  void Save(v1::OptimizerState* state) const;
  // The state may be from another device, and so in the network's other layout.
  absl::Status Restore(const v1::OptimizerState& state);

 private:
  std::array<at::Tensor, 4> State() const;
  bool TiesAll() const { return tie_ && tie_->size() == mlp_->parameters().numel(); }
  // The parts of a tensor laid out like the parameters that Adam moves.
  std::vector<at::Tensor> AdamsPieces(const at::Tensor& flat) const;
  void StepHiddenWeights(const at::Tensor& gradient, const at::Tensor& divisor);

  Mlp* mlp_;
  std::optional<Mirror> tie_;
  // It keeps its momentum in `first_moments_`.
  std::optional<Muon> muon_;
  at::Tensor first_moments_, second_moments_;
  // Scalars. Adam wants its count in float32, which stops at 2^24, long after it last matters.
  at::Tensor steps_, rate_, sum_of_norms_;
  std::vector<at::Tensor> marked_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_OPTIMIZER_H_
