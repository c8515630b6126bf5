#include "learner/nn/muon.h"

#include <algorithm>
#include <cmath>

namespace stride {

void Muon::Step(const at::Tensor& gradient, const at::Tensor& momentum, const at::Tensor& step) {
  constexpr double kMomentum = 0.9, kAdamsSize = 0.2;
  constexpr int kIterations = 4;
  // Of the odd polynomial that each iteration applies to the singular values.
  constexpr double kLinear = 3.4445, kCubic = -4.775, kQuintic = 2.0315;
  at::Tensor x = gradient.add(momentum.mul_(kMomentum).add_(gradient), kMomentum);
  x.div_(x.norm().add_(1e-12));
  const bool tall = x.size(0) > x.size(1);
  const int64_t side = std::min(x.size(0), x.size(1));
  const at::Tensor gram = x.new_empty({side, side}), polynomial = x.new_empty({side, side}),
                   product = x.new_empty(x.sizes());
  for (int i = 0; i < kIterations; ++i) {
    products_.Multiply(tall ? x.t() : x, tall ? x : x.t(), gram);
    products_.Multiply(gram, gram, polynomial);
    polynomial.mul_(kQuintic).add_(gram, kCubic);
    products_.Multiply(tall ? x : polynomial, tall ? polynomial : x, product);
    x.mul_(kLinear).add_(product);
  }
  step.copy_(x.mul_(kAdamsSize * std::sqrt(std::max(x.size(0), x.size(1)))));
}

}  // namespace stride
