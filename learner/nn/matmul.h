#ifndef STRIDE_LEARNER_NN_MATMUL_H_
#define STRIDE_LEARNER_NN_MATMUL_H_

#include <ATen/core/Tensor.h>

#include <memory>

#include "common/policy/activation.h"

namespace stride {

inline int64_t RoundUp(int64_t value, int64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

// An unfilled matrix in the layout that products read fastest: a GPU's matrix units want every row
// to start on a multiple of 16 bytes.
at::Tensor NewOperand(int64_t rows, int64_t columns, const at::TensorOptions& options);

// Matrix products, by oneDNN on a CPU and by LibTorch elsewhere. For one thread.
class Products {
 public:
  // `portable` takes LibTorch's path on a CPU too.
  explicit Products(bool portable = false);
  Products(Products&&) noexcept;
  ~Products();

  // Whether a product into `out` takes its bias in float32, rather than in the type of `out`.
  bool TakesFloatBias(const at::Tensor& out) const;

  // out = f(a b + bias). `a` and `b` have one type and may be transposed, and `a` may be some of a
  // matrix's columns; `out` is contiguous, and of that type or float32. `bias` may be undefined.
  void Multiply(const at::Tensor& a, const at::Tensor& b, const at::Tensor& out,
                const at::Tensor& bias = {}, Activation activation = Activation::kNone);

 private:
  bool UsesOneDnn(const at::Tensor& out) const { return plans_ != nullptr && out.is_cpu(); }

  struct Plans;
  std::unique_ptr<Plans> plans_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_MATMUL_H_
