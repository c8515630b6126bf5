#include "learner/nn/matmul.h"

#include <ATen/ops/elu.h>

#include <array>
#include <dnnl.hpp>
#include <map>
#include <unordered_map>

namespace stride {

namespace {

using dnnl::memory;

memory::desc Describe(const at::Tensor& matrix) {
  const bool transposed = !matrix.is_contiguous();
  return {{matrix.size(0), matrix.size(1)},
          matrix.scalar_type() == at::kFloat ? memory::data_type::f32 : memory::data_type::bf16,
          transposed ? memory::format_tag::ba : memory::format_tag::ab};
}

struct Plan {
  dnnl::matmul product;
  std::unordered_map<int, memory> arguments;
};

Plan MakePlan(const dnnl::engine& engine, const at::Tensor& a, const at::Tensor& b,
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

}  // namespace

struct Products::Plans {
  dnnl::engine engine{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream{engine};
  // Training uses the same few shapes throughout.
  std::map<std::array<int64_t, 9>, Plan> by_shape;
};

Products::Products(bool portable) : plans_(portable ? nullptr : std::make_unique<Plans>()) {}
Products::Products(Products&&) noexcept = default;
Products::~Products() = default;

void Products::Multiply(const at::Tensor& a, const at::Tensor& b, const at::Tensor& out,
                        const at::Tensor& bias, Activation activation) {
  if (plans_ == nullptr || !a.is_cpu()) {
    at::Tensor result = a.mm(b);
    if (bias.defined()) result = result.add(bias);
    if (activation == Activation::kElu) result = at::elu(result);
    if (activation == Activation::kRelu) result = result.relu();
    out.copy_(activation == Activation::kTanh ? result.tanh() : result);
    return;
  }
  const std::array<int64_t, 9> shape{
      a.size(0),          a.size(1),         b.size(1),
      a.is_contiguous(),  b.is_contiguous(), a.element_size(),
      out.element_size(), bias.defined(),    static_cast<int>(activation)};
  auto found = plans_->by_shape.find(shape);
  if (found == plans_->by_shape.end()) {
    found = plans_->by_shape.emplace(shape, MakePlan(plans_->engine, a, b, out, bias, activation))
                .first;
  }
  Plan& plan = found->second;
  plan.arguments[DNNL_ARG_SRC].set_data_handle(a.data_ptr());
  plan.arguments[DNNL_ARG_WEIGHTS].set_data_handle(b.data_ptr());
  plan.arguments[DNNL_ARG_DST].set_data_handle(out.data_ptr());
  if (bias.defined()) plan.arguments[DNNL_ARG_BIAS].set_data_handle(bias.data_ptr());
  plan.product.execute(plans_->stream, plan.arguments);
  plans_->stream.wait();
}

}  // namespace stride
