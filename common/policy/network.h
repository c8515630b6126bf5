#ifndef STRIDE_COMMON_POLICY_NETWORK_H_
#define STRIDE_COMMON_POLICY_NETWORK_H_

#include <span>
#include <vector>

#include "common/base/status.h"
#include "common/policy/dense_layer.h"
#include "stride/v1/policy.pb.h"

namespace stride {

Activations ActivationsOf(const v1::Network& network);
void SetActivations(const Activations& activations, v1::Network* network);

// A policy's normaliser and layers. Immutable, so thread-safe.
class Network {
 public:
  // Working memory of one caller. It grows to the largest batch it has seen.
  struct Scratch {
    std::vector<float> in, out;
  };

  // Checks every shape and value.
  static absl::StatusOr<Network> Create(const v1::Network& network, int frame_size, int history,
                                        int outputs);

  // Mean actions, [rows][outputs], for rows of history. They live in `scratch` until its next use.
  std::span<const float> Run(std::span<const float> inputs, Scratch* scratch) const;

  std::span<const float> action_std() const { return action_std_; }

 private:
  Network() = default;

  std::vector<float> input_mean_, input_gain_, action_std_;
  std::vector<DenseLayer> layers_;
  size_t widest_ = 0;
};

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_NETWORK_H_
