#ifndef STRIDE_COMMON_POLICY_ACTIVATION_H_
#define STRIDE_COMMON_POLICY_ACTIVATION_H_

namespace stride {

enum class Activation { kNone, kElu, kRelu, kTanh };

// A network's choice of them.
struct Activations {
  Activation Of(bool output) const {
    if (output) return tanh_output ? Activation::kTanh : Activation::kNone;
    return relu ? Activation::kRelu : Activation::kElu;
  }

  bool relu = false, tanh_output = false;
};

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_ACTIVATION_H_
