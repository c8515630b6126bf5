#ifndef STRIDE_LEARNER_NN_MATMUL_H_
#define STRIDE_LEARNER_NN_MATMUL_H_

#include <ATen/core/Tensor.h>

#include <memory>

#include "common/policy/activation.h"

namespace stride {

// Matrix products, by oneDNN on a CPU and by LibTorch elsewhere. For one thread.
class Products {
 public:
  // `portable` takes LibTorch's path on a CPU too.
  explicit Products(bool portable = false);
  Products(Products&&) noexcept;
  ~Products();

  // out = f(a b + bias). `a` and `b` have one type and may be transposed views;
  // `out` is contiguous, and of that type or float32. `bias` is float32, or undefined.
  void Multiply(const at::Tensor& a, const at::Tensor& b, const at::Tensor& out,
                const at::Tensor& bias = {}, Activation activation = Activation::kNone);

 private:
  struct Plans;
  std::unique_ptr<Plans> plans_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_MATMUL_H_
