#include "learner/nn/optimizer.h"

#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/index_select.h>

#include <cmath>

#include "learner/nn/tensors.h"

namespace stride {

Optimizer::Optimizer(Mlp* mlp, const v1::MirrorMap& tie)
    : mlp_(mlp),
      first_moments_(mlp->parameters().new_zeros(mlp->parameters().sizes())),
      second_moments_(first_moments_.clone()) {
  if (tie.sources().empty()) return;
  const at::Device device = mlp->parameters().device();
  std::vector<int> sources(tie.sources().begin(), tie.sources().end());
  tie_sources_ = at::from_blob(sources.data(), {tie.sources_size()}, at::kInt).clone().to(device);
  tie_signs_ = TensorOf(tie.signs()).to(device);
  mirrored_ = first_moments_.clone();
}

const at::Tensor& Optimizer::Mirrored(const at::Tensor& flat) const {
  return at::index_select_out(mirrored_, flat, 0, tie_sources_).mul_(tie_signs_);
}

void Optimizer::TieParameters() {
  if (!tie_sources_.defined()) return;
  mlp_->parameters().add_(Mirrored(mlp_->parameters())).div_(std::numbers::sqrt2);
  mlp_->Refresh();
}

bool Optimizer::ParametersAreTied() const {
  return !tie_sources_.defined() ||
         mlp_->parameters().allclose(Mirrored(mlp_->parameters()), 1e-3, 1e-4);
}

bool Optimizer::Step(const at::Tensor& gradient, double rate, double max_norm) {
  double divisor = 1;
  if (tie_sources_.defined()) {
    gradient.add_(Mirrored(gradient));
    divisor = 2;
  }
  const double norm = std::sqrt(gradient.dot(gradient).item<double>());
  if (!std::isfinite(norm)) return false;
  divisor = std::max(divisor, norm / max_norm);
  at::_fused_adam_({mlp_->parameters()}, {gradient}, {first_moments_}, {second_moments_}, {},
                   {gradient.new_full({}, ++steps_)}, rate, /*beta1=*/0.9, /*beta2=*/0.999,
                   /*weight_decay=*/0, /*eps=*/1e-8, /*amsgrad=*/false, /*maximize=*/false,
                   /*grad_scale=*/gradient.new_full({}, divisor));
  mlp_->Refresh();
  return true;
}

void Optimizer::Save(v1::OptimizerState* state) const {
  Store(mlp_->parameters(), state->mutable_parameters());
  Store(first_moments_, state->mutable_first_moments());
  Store(second_moments_, state->mutable_second_moments());
  state->set_steps(steps_);
}

absl::Status Optimizer::Restore(const v1::OptimizerState& state) {
  for (const auto& [tensor, stored] : {std::pair{mlp_->parameters(), &state.parameters()},
                                       {first_moments_, &state.first_moments()},
                                       {second_moments_, &state.second_moments()}}) {
    if (stored->size() != tensor.numel()) {
      return absl::DataLossError("the stored networks do not fit the task");
    }
    tensor.copy_(TensorOf(*stored));
  }
  steps_ = state.steps();
  mlp_->Refresh();
  return absl::OkStatus();
}

}  // namespace stride
