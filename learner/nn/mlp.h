#ifndef STRIDE_LEARNER_NN_MLP_H_
#define STRIDE_LEARNER_NN_MLP_H_

#include "common/base/random.h"
#include "learner/nn/matmul.h"
#include "learner/nn/mlp_layout.h"
#include "learner/nn/side_stream.h"

namespace stride {

// A multi-layer perceptron whose parameters are one flat float32 tensor.
class Mlp {
 public:
  // `working` is the device, and the type that products use. A folded layout needs the CPU.
  Mlp(MlpLayout layout, const at::TensorOptions& working, Activations activations = {});

  // Orthogonal weights and zero biases.
  void Initialize(double output_gain, Random& random);

  const MlpLayout& layout() const { return layout_; }
  // Call Refresh after changing these.
  const at::Tensor& parameters() const { return parameters_; }
  const MlpLayout::Layers& layers() const { return layers_; }
  void Refresh();

 private:
  friend class MlpPass;

  MlpLayout layout_;
  Activations activations_;
  at::Tensor parameters_, working_parameters_;
  MlpLayout::Layers layers_, working_layers_;
};

// Forward and backward through an Mlp, by hand: autograd's bookkeeping would cost as much as the
// arithmetic. For one thread; several may share the Mlp, which must outlive them.
class MlpPass {
 public:
  explicit MlpPass(const Mlp& mlp, Products products = Products());

  // `inputs` are rows in the working type, and in the layout's basis if it is folded. The outputs
  // are float32 and never folded, and are valid until the next call.
  const at::Tensor& Forward(const at::Tensor& inputs);
  // Overwrites the gradient of all but the extras, for the last Forward.
  void Backward(const at::Tensor& output_gradient, const MlpLayout::Layers& gradient);

 private:
  // A number for each row and unit of a layer: one array, and in it a matrix for each side.
  struct Units {
    at::Tensor all;
    std::vector<at::Tensor> sides;
  };

  void Resize(int64_t rows);
  void FoldOutputGradient(const at::Tensor& gradient);
  void DifferentiateHidden(int layer);

  const Mlp& mlp_;
  const MlpLayout& layout_;
  const bool folded_;
  Products products_;
  // For each layer: its inputs, and its products and the gradient at them. The products are in the
  // next layer's inputs unless it is folded, when they are apart and become the units' slopes.
  std::vector<Units> inputs_, sums_, deltas_;
  // The gradient at a folded layer's inputs, in float32.
  std::vector<Units> wide_deltas_;
  at::Tensor outputs_, ones_;
  // No layer waits for the gradients of the weights and biases after it.
  SideStream weights_stream_, biases_stream_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_MLP_H_
