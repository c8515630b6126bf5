#include "learner/nn/mlp.h"

#include <ATen/ops/elu_backward.h>
#include <ATen/ops/linalg_qr.h>
#include <ATen/ops/tanh_backward.h>
#include <ATen/ops/zeros.h>

#include "learner/nn/tensors.h"

namespace stride {

namespace {

at::Tensor Orthogonal(int rows, int columns, Random& random) {
  const at::Tensor normal = at::empty({std::max(rows, columns), std::min(rows, columns)});
  random.FillNormal(SpanOf(normal));
  const auto [q, r] = at::linalg_qr(normal);
  const at::Tensor uniform = q.mul(r.diagonal().sign());
  return rows >= columns ? uniform : uniform.t();
}

v1::MirrorMap SwapHalves(int width) {
  v1::MirrorMap map;
  for (int i = 0; i < width; ++i) {
    map.add_sources((i + width / 2) % width);
    map.add_signs(1);
  }
  return map;
}

}  // namespace

Mlp::Mlp(std::vector<int> widths, int extras, const at::TensorOptions& working,
         Activations activations)
    : widths_(std::move(widths)), extras_(extras), activations_(activations) {
  int64_t size = extras;
  for (size_t i = 1; i < widths_.size(); ++i) size += (widths_[i - 1] + 1) * widths_[i];
  parameters_ = at::zeros({size}, working.dtype(at::kFloat));
  working_parameters_ = parameters_.to(working);  // The same tensor, in float32.
  layers_ = Split(parameters_);
  working_layers_ = Split(working_parameters_);
}

void Mlp::Initialize(double output_gain, Random& random) {
  for (size_t i = 1; i < widths_.size(); ++i) {
    const double gain = i + 1 == widths_.size() ? output_gain : std::numbers::sqrt2;
    layers_.weights[i - 1].copy_(Orthogonal(widths_[i - 1], widths_[i], random).mul(gain));
  }
  Refresh();
}

Mlp::Layers Mlp::Split(const at::Tensor& flat) const {
  Layers layers;
  int64_t offset = 0;
  const auto take = [&](int64_t size) {
    return flat.narrow(0, std::exchange(offset, offset + size), size);
  };
  for (size_t i = 1; i < widths_.size(); ++i) {
    layers.weights.push_back(take(widths_[i - 1] * widths_[i]).view({widths_[i - 1], widths_[i]}));
    layers.biases.push_back(take(widths_[i]));
  }
  layers.extras = take(extras_);
  return layers;
}

v1::MirrorMap Mlp::ParameterMirror(const v1::MirrorMap& frame, const v1::MirrorMap& outputs) const {
  v1::MirrorMap map, in = frame;
  const auto add_row = [&](int start, const v1::MirrorMap& out, float sign) {
    for (int j = 0; j < out.sources_size(); ++j) {
      map.add_sources(start + out.sources(j));
      map.add_signs(sign * out.signs(j));
    }
  };
  for (size_t layer = 1; layer < widths_.size(); ++layer) {
    const v1::MirrorMap out = layer + 1 == widths_.size() ? outputs : SwapHalves(widths_[layer]);
    const int start = map.sources_size();
    for (int i = 0; i < widths_[layer - 1]; ++i) {
      const int entry = i % in.sources_size();
      add_row(start + (i - entry + in.sources(entry)) * widths_[layer], out, in.signs(entry));
    }
    add_row(map.sources_size(), out, 1);
    in = out;
  }
  for (int j = 0, start = map.sources_size(); j < extras_; ++j) {
    map.add_sources(start + outputs.sources(j));
    map.add_signs(1);
  }
  return map;
}

void Mlp::Refresh() {
  if (!working_parameters_.is_same(parameters_)) working_parameters_.copy_(parameters_);
}

MlpPass::MlpPass(const Mlp& mlp, Products products)
    : mlp_(mlp),
      products_(std::move(products)),
      activations_(1),
      gradient_(mlp.parameters_.new_zeros(mlp.parameters_.sizes())),
      ones_(mlp.working_parameters_.new_ones({1, 0})),
      gradients_(mlp.Split(gradient_)),
      weights_stream_(gradient_.device()),
      biases_stream_(gradient_.device()) {
  for (size_t i = 1; i < mlp.widths_.size(); ++i) {
    const bool last = i + 1 == mlp.widths_.size();
    activations_.push_back((last ? mlp.parameters_ : mlp.working_parameters_).new_empty({0}));
    deltas_.push_back(mlp.working_parameters_.new_empty({0}));
  }
}

const at::Tensor& MlpPass::Forward(const at::Tensor& inputs) {
  activations_[0] = inputs;
  for (size_t i = 1; i < activations_.size(); ++i) {
    const at::Tensor& outputs = activations_[i].resize_({inputs.size(0), mlp_.widths_[i]});
    const Mlp::Layers& working = mlp_.working_layers_;
    products_.Multiply(activations_[i - 1], working.weights[i - 1], outputs,
                       (products_.TakesFloatBias(outputs) ? mlp_.layers_ : working).biases[i - 1],
                       mlp_.activations_.Of(/*output=*/i + 1 == activations_.size()));
  }
  return activations_.back();
}

void MlpPass::Backward(const at::Tensor& output_gradient) {
  const int64_t rows = output_gradient.size(0);
  if (ones_.size(1) != rows) ones_.resize_({1, rows}).fill_(1);
  deltas_.back()
      .resize_(output_gradient.sizes())
      .copy_(mlp_.activations_.output == Activation::kTanh
                 ? at::tanh_backward(output_gradient, activations_.back())
                 : output_gradient);
  for (size_t i = deltas_.size(); i-- > 0;) {
    weights_stream_.Run(
        [&] { products_.Multiply(activations_[i].t(), deltas_[i], gradients_.weights[i]); });
    biases_stream_.Run(
        [&] { products_.Multiply(ones_, deltas_[i], gradients_.biases[i].unsqueeze(0)); });
    if (i == 0) break;
    at::Tensor& delta = deltas_[i - 1];
    products_.Multiply(deltas_[i], mlp_.working_layers_.weights[i].t(),
                       delta.resize_(activations_[i].sizes()));
    if (const Activation hidden = mlp_.activations_.hidden; hidden == Activation::kTanh) {
      at::tanh_backward_out(delta, delta, activations_[i]);
    } else {
      // ReLU is ELU with an alpha of zero.
      at::elu_backward_out(delta, delta, hidden == Activation::kRelu ? 0 : 1, 1, 1,
                           /*is_result=*/true, activations_[i]);
    }
  }
  weights_stream_.Join();
  biases_stream_.Join();
}

}  // namespace stride
