#include "learner/nn/optimizer.h"

#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/div.h>
#include <ATen/ops/scalar_tensor.h>

#include <cmath>

#include "learner/nn/tensors.h"

namespace stride {

namespace {

// On a GPU, LibTorch's Adam gives 65,536 numbers of a tensor to one multiprocessor, but takes this
// many tensors in one launch.
constexpr int64_t kGpuPieces = 32;

}  // namespace

Optimizer::Optimizer(Mlp* mlp, bool muon)
    : mlp_(mlp),
      first_moments_(mlp->parameters().new_zeros(mlp->parameters().sizes())),
      second_moments_(first_moments_.clone()),
      steps_(first_moments_.new_zeros({})),
      // The type that each device's Adam reads.
      rate_(steps_.new_zeros({}, steps_.is_cpu() ? at::kDouble : at::kFloat)),
      sum_of_norms_(steps_.new_zeros({}, at::kDouble)) {
  if (muon) muon_.emplace();
  if (const v1::MirrorMap tie = mlp->layout().Tie(); !tie.sources().empty())
    tie_.emplace(tie, steps_.device());
  for (const at::Tensor& tensor : State()) marked_.push_back(tensor.clone());
}

void Optimizer::TieParameters() {
  if (!TiesAll()) return;
  mlp_->parameters().add_(tie_->Of(mlp_->parameters())).div_(std::numbers::sqrt2);
  mlp_->Refresh();
}

void Optimizer::Step(const at::Tensor& gradient, double max_norm) {
  if (tie_) {
    const at::Tensor tied = gradient.slice(0, -tie_->size());
    tied.add_(tie_->Of(tied));
    if (!TiesAll()) tied.div_(2);
  }
  const at::Tensor norm = gradient.dot(gradient).to(at::kDouble).sqrt_();
  sum_of_norms_.add_(norm);
  at::Tensor divisor = gradient.new_empty({});
  at::div_outf(norm, at::scalar_tensor(max_norm, at::kDouble), divisor)
      .clamp_min_(TiesAll() ? 2 : 1);
  const std::vector<at::Tensor> gradients = AdamsPieces(gradient);
  at::_fused_adam_(AdamsPieces(mlp_->parameters()), gradients, AdamsPieces(first_moments_),
                   AdamsPieces(second_moments_), {}, std::vector(gradients.size(), steps_.add_(1)),
                   rate_,
                   /*beta1=*/0.9, /*beta2=*/0.999, /*weight_decay=*/0, /*eps=*/1e-8,
                   /*amsgrad=*/false, /*maximize=*/false, /*grad_scale=*/divisor);
  if (muon_) StepHiddenWeights(gradient, divisor);
  mlp_->Refresh();
}

std::vector<at::Tensor> Optimizer::AdamsPieces(const at::Tensor& flat) const {
  if (muon_) {
    auto [weights, pieces, extras] = mlp_->layout().Split(flat);
    pieces.insert(pieces.end(), weights.back().begin(), weights.back().end());
    pieces.push_back(extras);
    std::erase_if(pieces, [](const at::Tensor& piece) { return piece.numel() == 0; });
    return pieces;
  }
  if (flat.is_cpu()) return {flat};
  return flat.split(RoundUp(flat.numel(), 4 * kGpuPieces) / kGpuPieces);  // 16-byte loads.
}

void Optimizer::StepHiddenWeights(const at::Tensor& gradient, const at::Tensor& divisor) {
  const at::Tensor step = gradient.new_zeros(gradient.sizes());
  const MlpLayout& layout = mlp_->layout();
  const MlpLayout::Layers gradients = layout.Split(gradient),
                          momenta = layout.Split(first_moments_), steps = layout.Split(step);
  for (int i = 0; i + 1 < layout.layers(); ++i) {
    for (int side = 0; side < layout.sides(); ++side)
      muon_->Step(gradients.weights[i][side].div(divisor), momenta.weights[i][side],
                  steps.weights[i][side]);
  }
  // Mirror images are rounded differently.
  if (TiesAll()) step.add_(tie_->Of(step)).div_(2);
  mlp_->parameters().sub_(step.mul_(rate_));
}

std::array<at::Tensor, 4> Optimizer::State() const {
  return {mlp_->parameters(), first_moments_, second_moments_, steps_};
}

void Optimizer::Mark() {
  for (int i = 0; const at::Tensor& tensor : State()) marked_[i++].copy_(tensor);
  sum_of_norms_.zero_();
}

bool Optimizer::StayedFinite() const { return std::isfinite(sum_of_norms_.item<double>()); }

void Optimizer::Undo() {
  for (int i = 0; const at::Tensor& tensor : State()) tensor.copy_(marked_[i++]);
  mlp_->Refresh();
}

void Optimizer::Save(v1::OptimizerState* state) const {
  Store(mlp_->parameters(), state->mutable_parameters());
  Store(first_moments_, state->mutable_first_moments());
  Store(second_moments_, state->mutable_second_moments());
  state->set_steps(steps_.item<int64_t>());
}

absl::Status Optimizer::Restore(const v1::OptimizerState& state) {
  for (const auto& [tensor, stored] : {std::pair{mlp_->parameters(), &state.parameters()},
                                       {first_moments_, &state.first_moments()},
                                       {second_moments_, &state.second_moments()}}) {
    const MlpLayout other = mlp_->layout().Other();
    if (stored->size() != tensor.numel() && stored->size() != other.size())
      return absl::DataLossError("the stored networks do not fit the task");
    tensor.copy_(
        stored->size() == tensor.numel()
            ? TensorOf(*stored)
            : other.ToOther(TensorOf(*stored), /*variances=*/tensor.is_same(second_moments_)));
  }
  steps_.fill_(state.steps());
  mlp_->Refresh();
  return absl::OkStatus();
}

}  // namespace stride
