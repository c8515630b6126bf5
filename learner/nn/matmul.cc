#include "learner/nn/matmul.h"

#include <ATen/ops/addmm.h>
#include <ATen/ops/elu.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/mm.h>

#include <array>
#include <dnnl.hpp>
#include <map>
#include <unordered_map>

namespace stride {

struct ProductPlan {
  dnnl::matmul product;
  std::unordered_map<int, dnnl::memory> arguments;
};

namespace {

using dnnl::memory;

memory::desc Describe(const at::Tensor& matrix) {
  // A stride means nothing along a dimension of one.
  const memory::dims strides = matrix.is_contiguous()
                                   ? memory::dims{matrix.size(1), 1}
                                   : memory::dims{matrix.stride(0), matrix.stride(1)};
  return {{matrix.size(0), matrix.size(1)},
          matrix.scalar_type() == at::kFloat ? memory::data_type::f32 : memory::data_type::bf16,
          strides};
}

ProductPlan MakePlan(const dnnl::engine& engine, const at::Tensor& a, const at::Tensor& b,
                     const at::Tensor& out, const at::Tensor& bias, Activation activation) {
  dnnl::post_ops after;
  if (activation == Activation::kElu) after.append_eltwise(dnnl::algorithm::eltwise_elu, 1, 0);
  if (activation == Activation::kRelu) after.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
  if (activation == Activation::kTanh) after.append_eltwise(dnnl::algorithm::eltwise_tanh, 0, 0);
  dnnl::primitive_attr attributes;
  attributes.set_post_ops(after);
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  const memory::desc bias_layout = bias.defined() ? Describe(bias.unsqueeze(0)) : memory::desc();
  const dnnl::matmul::primitive_desc description(engine, Describe(a), Describe(b), bias_layout,
                                                 Describe(out), attributes);
  return {dnnl::matmul(description),
          {{DNNL_ARG_SRC, memory(Describe(a), engine, nullptr)},
           {DNNL_ARG_WEIGHTS, memory(Describe(b), engine, nullptr)},
           {DNNL_ARG_BIAS, memory(bias_layout, engine, nullptr)},
           {DNNL_ARG_DST, memory(Describe(out), engine, nullptr)},
           {DNNL_ARG_SCRATCHPAD, memory(description.scratchpad_desc(), engine)}}};
}

// Writes straight into `out`: on a GPU a copy would cost as much as the product.
void MultiplyWithLibTorch(const at::Tensor& a, const at::Tensor& b, at::Tensor out,
                          const at::Tensor& bias, Activation activation) {
  if (out.scalar_type() != a.scalar_type()) {
    // LibTorch widens the result only on a GPU.
    a.is_cpu() ? at::mm_out(out, a.to(at::kFloat), b.to(at::kFloat))
               : at::mm_out(out, a, b, at::kFloat);
    if (bias.defined()) out.add_(bias);
  } else {
    bias.defined() ? at::addmm_out(out, bias, a, b) : at::mm_out(out, a, b);
  }
  if (activation == Activation::kElu) at::elu_(out);
  if (activation == Activation::kRelu) out.relu_();
  if (activation == Activation::kTanh) out.tanh_();
}

}  // namespace

at::Tensor NewOperand(int64_t rows, int64_t columns, const at::TensorOptions& options) {
  const int64_t stride = options.device().is_cpu() ? columns : RoundUp(columns, 8);
  return at::empty({rows, stride}, options).narrow(1, 0, columns);
}

struct Products::Plans {
  dnnl::engine engine{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream{engine};
  // Training uses the same few shapes throughout.
  std::map<std::array<int64_t, 10>, ProductPlan> by_shape;
};

Products::Products(bool portable) : plans_(portable ? nullptr : std::make_unique<Plans>()) {}
Products::Products(Products&&) noexcept = default;
Products::~Products() = default;

bool Products::TakesFloatBias(const at::Tensor& out) const {
  return UsesOneDnn(out) || out.scalar_type() == at::kFloat;
}

void Products::Multiply(const at::Tensor& a, const at::Tensor& b, const at::Tensor& out,
                        const at::Tensor& bias, Activation activation) {
  // One side of a folded layer may have no inputs or no outputs.
  if (!UsesOneDnn(out) || b.numel() == 0 || a.numel() == 0) {
    MultiplyWithLibTorch(a, b, out, bias, activation);
    return;
  }
  const std::array<int64_t, 10> shape{a.size(0),        a.size(1),
                                      b.size(1),        a.stride(0),
                                      a.stride(1),      b.is_contiguous(),
                                      a.element_size(), out.element_size(),
                                      bias.defined(),   static_cast<int>(activation)};
  auto found = plans_->by_shape.find(shape);
  if (found == plans_->by_shape.end()) {
    found = plans_->by_shape.emplace(shape, MakePlan(plans_->engine, a, b, out, bias, activation))
                .first;
  }
  ProductPlan& plan = found->second;
  plan.arguments[DNNL_ARG_SRC].set_data_handle(a.data_ptr());
  plan.arguments[DNNL_ARG_WEIGHTS].set_data_handle(b.data_ptr());
  plan.arguments[DNNL_ARG_DST].set_data_handle(out.data_ptr());
  if (bias.defined()) plan.arguments[DNNL_ARG_BIAS].set_data_handle(bias.data_ptr());
  plan.product.execute(plans_->stream, plan.arguments);
  plans_->stream.wait();
}

}  // namespace stride
