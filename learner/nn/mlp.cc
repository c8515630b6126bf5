#include "learner/nn/mlp.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/elu_backward.h>
#include <ATen/ops/linalg_qr.h>
#include <ATen/ops/tanh_backward.h>
#include <ATen/ops/zeros.h>

#include "learner/nn/folded_units.h"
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

}  // namespace

Mlp::Mlp(MlpLayout layout, const at::TensorOptions& working, Activations activations)
    : layout_(std::move(layout)),
      activations_(activations),
      parameters_(at::zeros({layout_.size()}, working.dtype(at::kFloat))),
      working_parameters_(parameters_.to(working)),  // The same tensor, in float32.
      layers_(layout_.Split(parameters_)),
      working_layers_(layout_.Split(working_parameters_)) {}

void Mlp::Initialize(double output_gain, Random& random) {
  for (int i = 0; i < layout_.layers(); ++i) {
    const double gain = i + 1 == layout_.layers() ? output_gain : std::numbers::sqrt2;
    for (const at::Tensor& matrix : layers_.weights[i]) {
      if (matrix.numel() > 0)
        matrix.copy_(Orthogonal(matrix.size(0), matrix.size(1), random).mul(gain));
    }
  }
  Refresh();
}

void Mlp::Refresh() {
  if (!working_parameters_.is_same(parameters_)) working_parameters_.copy_(parameters_);
}

MlpPass::MlpPass(const Mlp& mlp, Products products)
    : mlp_(mlp),
      layout_(mlp.layout_),
      folded_(layout_.sides() == 2),
      products_(std::move(products)),
      inputs_(layout_.layers()),
      sums_(layout_.layers()),
      deltas_(layout_.layers()),
      wide_deltas_(layout_.layers()),
      weights_stream_(mlp.parameters_.device()),
      biases_stream_(mlp.parameters_.device()) {}

void MlpPass::Resize(int64_t rows) {
  if (ones_.defined() && ones_.size(1) == rows) return;
  const at::Tensor &wide = mlp_.parameters_, &working = mlp_.working_parameters_;
  // Memory stays in place as long as it is large enough, for a GPU's recordings.
  const auto resize = [&](const at::Tensor& like, int i, Units* units) {
    units->all = units->all.defined() ? units->all.resize_({rows * layout_.Width(i)})
                                      : like.new_empty({rows * layout_.Width(i)});
    units->sides.clear();
    for (int side = 0; side < layout_.sides(); ++side) {
      const int64_t width = layout_.Width(i, side);
      units->sides.push_back(units->all.narrow(0, side * rows * layout_.Width(i, 0), rows * width)
                                 .view({rows, width}));
    }
  };
  for (int i = 0; i < layout_.layers(); ++i) {
    const bool last = i + 1 == layout_.layers();
    resize(working, i + 1, &deltas_[i]);
    if (!last) resize(working, i + 1, &inputs_[i + 1]);
    if (last || folded_) resize(wide, i + 1, &sums_[i]);
    if (!last && !folded_) sums_[i] = inputs_[i + 1];
    if (folded_ && !working.is_same(wide)) resize(wide, i + 1, &wide_deltas_[i]);
    if (!folded_ || working.is_same(wide)) wide_deltas_[i] = deltas_[i];
  }
  outputs_ =
      folded_ ? wide.new_empty({rows, layout_.Width(layout_.layers())}) : sums_.back().sides[0];
  ones_ = (ones_.defined() ? ones_.resize_({1, rows}) : working.new_empty({1, rows})).fill_(1);
}

const at::Tensor& MlpPass::Forward(const at::Tensor& inputs) {
  Resize(inputs.size(0));
  inputs_[0].sides = folded_
                         ? inputs.split_with_sizes({layout_.Width(0, 0), layout_.Width(0, 1)}, 1)
                         : std::vector{inputs};
  for (int i = 0; i < layout_.layers(); ++i) {
    const bool last = i + 1 == layout_.layers();
    const Activation activation = mlp_.activations_.Of(/*is_output=*/last);
    for (int side = 0; const at::Tensor& sums : sums_[i].sides) {
      const at::Tensor& biases =
          (products_.TakesFloatBias(sums) ? mlp_.layers_ : mlp_.working_layers_).biases[i];
      products_.Multiply(inputs_[i].sides[side], mlp_.working_layers_.weights[i][side], sums,
                         side == 0 ? biases : at::Tensor(),
                         folded_ ? Activation::kNone : activation);
      ++side;
    }
    if (!folded_ || last) continue;
    const at::Tensor& outputs = inputs_[i + 1].all;
    ActivateFolded(sums_[i].all.data_ptr<float>(), outputs.numel() / 2, activation,
                   outputs.data_ptr(), outputs.element_size() == 2);
  }
  if (!folded_) return outputs_;
  layout_.basis(layout_.layers())
      .unfold()
      .Apply(SpanOf(at::cat(sums_.back().sides, 1)), outputs_.data_ptr<float>());
  if (mlp_.activations_.output == Activation::kTanh) outputs_.tanh_();
  return outputs_;
}

void MlpPass::FoldOutputGradient(const at::Tensor& gradient) {
  const at::Tensor both = at::empty(gradient.sizes());
  layout_.basis(layout_.layers())
      .fold()
      .Apply(SpanOf(gradient.contiguous()), both.data_ptr<float>());
  for (int64_t column = 0; const at::Tensor& side : deltas_.back().sides)
    side.copy_(both.narrow(1, std::exchange(column, column + side.size(1)), side.size(1)));
}

void MlpPass::DifferentiateHidden(int layer) {
  at::Tensor& delta = deltas_[layer].all;
  const at::Tensor& results = sums_[layer].all;
  if (folded_) {
    DifferentiateFolded(wide_deltas_[layer].all.data_ptr<float>(), results.data_ptr<float>(),
                        delta.numel() / 2, delta.data_ptr(), delta.element_size() == 2);
  } else if (const Activation hidden = mlp_.activations_.hidden; hidden == Activation::kTanh) {
    at::tanh_backward_out(delta, delta, results);
  } else {
    // ReLU is ELU with an alpha of zero.
    at::elu_backward_out(delta, delta, hidden == Activation::kRelu ? 0 : 1, 1, 1,
                         /*is_result=*/true, results);
  }
}

void MlpPass::Backward(const at::Tensor& output_gradient, const MlpLayout::Layers& gradient) {
  const at::Tensor at_sums = mlp_.activations_.output == Activation::kTanh
                                 ? at::tanh_backward(output_gradient, outputs_)
                                 : output_gradient;
  if (folded_) FoldOutputGradient(at_sums);
  if (!folded_) deltas_.back().sides[0].copy_(at_sums);
  for (int i = layout_.layers() - 1; i >= 0; --i) {
    const std::vector<at::Tensor>& deltas = deltas_[i].sides;
    biases_stream_.Run(
        [&] { products_.Multiply(ones_, deltas[0], gradient.biases[i].unsqueeze(0)); });
    for (int side = 0; side < layout_.sides(); ++side) {
      weights_stream_.Run([&] {
        products_.Multiply(inputs_[i].sides[side].t(), deltas[side], gradient.weights[i][side]);
      });
      if (i > 0)
        products_.Multiply(deltas[side], mlp_.working_layers_.weights[i][side].t(),
                           wide_deltas_[i - 1].sides[side]);
    }
    if (i > 0) DifferentiateHidden(i - 1);
  }
  weights_stream_.Join();
  biases_stream_.Join();
}

}  // namespace stride
