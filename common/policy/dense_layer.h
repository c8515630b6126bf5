#ifndef STRIDE_COMMON_POLICY_DENSE_LAYER_H_
#define STRIDE_COMMON_POLICY_DENSE_LAYER_H_

#include <span>
#include <vector>

#include "common/policy/activation.h"

namespace stride {

// y = f(x W + b), on the widest vector instructions that the CPU has. A row's result
// does not depend on the other rows or on their number, so batching never changes an action.
class DenseLayer {
 public:
  // The arguments of the kernel.
  struct Product {
    const float* x;
    const float* strips;
    float* y;
    int rows, inputs, outputs;
    Activation activation;
  };

  // Copies row-major [inputs][outputs] weights. Allocates only when the shape grows.
  void Load(std::span<const float> weights, std::span<const float> biases, Activation activation);

  int inputs() const { return inputs_; }
  int outputs() const { return outputs_; }

  // x is [rows][inputs] and y is [rows][outputs]. Thread-safe.
  void Apply(const float* x, int rows, float* y) const;

 private:
  int inputs_ = 0;
  int outputs_ = 0;
  Activation activation_ = Activation::kNone;
  // Strips of a few columns, each [1 + inputs][width] with the biases first, from `offset_`, which
  // puts them on cache lines.
  std::vector<float> strips_;
  size_t offset_ = 0;
  // For the instruction set that the strips were cut for.
  void (*multiply_)(const Product&) = nullptr;
};

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_DENSE_LAYER_H_
