#ifndef STRIDE_LEARNER_NN_MLP_LAYOUT_H_
#define STRIDE_LEARNER_NN_MLP_LAYOUT_H_

#include <ATen/core/Tensor.h>

#include "learner/nn/mirror_basis.h"

namespace stride {

// Where a multi-layer perceptron's parameters are in one flat tensor: each layer's
// [inputs][outputs] weights, then its biases, and at the very end `extras` free numbers.
//
// A symmetric network does to mirrored inputs what it does to the originals, with the halves of
// each hidden layer swapping places. Folded, each of its layers is an even and an odd matrix in the
// MirrorBasis, with biases for the even one.
class MlpLayout {
 public:
  struct Layers {
    // [layer][side]
    std::vector<std::vector<at::Tensor>> weights;
    std::vector<at::Tensor> biases;
    at::Tensor extras;
  };

  // `widths` run from input to output.
  MlpLayout(std::vector<int> widths, int extras) : widths_(std::move(widths)), extras_(extras) {}
  // The same network with a symmetry. Inputs may be several frames.
  MlpLayout Symmetric(const v1::MirrorMap& frame, const v1::MirrorMap& outputs, bool folded) const;

  int layers() const { return static_cast<int>(widths_.size()) - 1; }
  int sides() const { return folded_ ? 2 : 1; }
  // Of the inputs of layer `i`, or of the last one's outputs.
  int Width(int i) const { return widths_[i]; }
  int Width(int i, int side) const {
    return !folded_ ? widths_[i] : side == 0 ? bases_[i].even() : widths_[i] - bases_[i].even();
  }
  const MirrorBasis& basis(int i) const { return bases_[i]; }
  int64_t size() const;
  // Views into any tensor in this layout.
  Layers Split(const at::Tensor& flat) const;

  // Where each of the last parameters is in the mirror image, and with which sign: those that only
  // an optimiser can keep symmetric. Extras go with the outputs, but keep their sign.
  v1::MirrorMap Tie() const;
  // Between this layout and the network's other one, which is folded if this is not. Folding keeps
  // only the symmetric part. Tensors are on the CPU, and hold `variances` or plain numbers.
  MlpLayout Other() const;
  at::Tensor ToOther(const at::Tensor& flat, bool variances = false) const;

 private:
  std::vector<int> widths_;
  int extras_;
  // Of each layer's inputs and of the outputs; empty without a symmetry.
  std::vector<v1::MirrorMap> mirrors_;
  std::vector<MirrorBasis> bases_;
  bool folded_ = false;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_MLP_LAYOUT_H_
