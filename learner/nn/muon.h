#ifndef STRIDE_LEARNER_NN_MUON_H_
#define STRIDE_LEARNER_NN_MUON_H_

#include <vector>

#include "learner/nn/matmul.h"

namespace stride {

// Muon's direction for one matrix: its gradient's momentum, with every singular value brought near
// 1 by Newton-Schulz iterations. Reads nothing back from the device. For one thread.
class Muon {
 public:
  // Adds `gradient` to `momentum`, and writes to `step` what to subtract from the weights at a rate
  // of 1. Its entries are as large as Adam's, so that both can share a rate.
  void Step(const at::Tensor& gradient, const at::Tensor& momentum, const at::Tensor& step);

 private:
  Products products_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_MUON_H_
