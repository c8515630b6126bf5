#ifndef STRIDE_COMMON_POLICY_ACTIVATION_H_
#define STRIDE_COMMON_POLICY_ACTIVATION_H_

namespace stride {

enum class Activation { kNone, kElu, kRelu, kTanh };

// A network's choice of them.
struct Activations {
  bool operator==(const Activations&) const = default;
  Activation Of(bool is_output) const { return is_output ? output : hidden; }

  Activation hidden = Activation::kElu, output = Activation::kNone;
};

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_ACTIVATION_H_
