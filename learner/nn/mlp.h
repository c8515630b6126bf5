#ifndef STRIDE_LEARNER_NN_MLP_H_
#define STRIDE_LEARNER_NN_MLP_H_

#include <vector>

#include "common/base/random.h"
#include "learner/nn/matmul.h"
#include "learner/nn/side_stream.h"
#include "stride/v1/rollout.pb.h"

namespace stride {

// A multi-layer perceptron whose parameters are one flat float32 tensor: each layer's
// [inputs][outputs] weights, then its biases, and at the very end `extras` free numbers.
class Mlp {
 public:
  struct Layers {
    std::vector<at::Tensor> weights, biases;
    at::Tensor extras;
  };

  // `widths` run from input to output. `working` is the device, and the type that products use.
  Mlp(std::vector<int> widths, int extras, const at::TensorOptions& working,
      Activations activations = {});

  // Orthogonal weights and zero biases.
  void Initialize(double output_gain, Random& random);

  // Views into any tensor laid out like the parameters.
  Layers Split(const at::Tensor& flat) const;

  // Where each parameter is, and with which sign, in the network that does to mirrored inputs what
  // this one does to the originals. The halves of each hidden layer swap places. Inputs may be
  // several frames. Extras go with the outputs, but keep their sign.
  v1::MirrorMap ParameterMirror(const v1::MirrorMap& frame, const v1::MirrorMap& outputs) const;

  // Call Refresh after changing these.
  const at::Tensor& parameters() const { return parameters_; }
  const Layers& layers() const { return layers_; }
  void Refresh();

 private:
  friend class MlpPass;

  std::vector<int> widths_;
  int extras_;
  Activations activations_;
  at::Tensor parameters_, working_parameters_;
  Layers layers_, working_layers_;
};

// Forward and backward through an Mlp, by hand: autograd's bookkeeping would cost as much as the
// arithmetic. For one thread; several may share the Mlp, which must outlive them.
class MlpPass {
 public:
  explicit MlpPass(const Mlp& mlp, Products products = Products());

  // `inputs` are rows in the working type. The float32 outputs are valid until the next call.
  const at::Tensor& Forward(const at::Tensor& inputs);
  // Overwrites the gradient of all but the extras, for the last Forward.
  void Backward(const at::Tensor& output_gradient);

  const at::Tensor& gradient() const { return gradient_; }
  const at::Tensor& extras_gradient() const { return gradients_.extras; }

 private:
  const Mlp& mlp_;
  Products products_;
  // The inputs, then each layer's outputs; and the gradient at each layer's outputs.
  std::vector<at::Tensor> activations_, deltas_;
  at::Tensor gradient_, ones_;
  Mlp::Layers gradients_;
  // No layer waits for the gradients of the weights and biases after it.
  SideStream weights_stream_, biases_stream_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_MLP_H_
