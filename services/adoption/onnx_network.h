// A feed-forward network, read from an ONNX file.
#ifndef STRIDE_SERVICES_ADOPTION_ONNX_NETWORK_H_
#define STRIDE_SERVICES_ADOPTION_ONNX_NETWORK_H_

#include <map>
#include <optional>
#include <vector>

#include "common/base/files.h"
#include "common/policy/activation.h"

namespace stride {

struct OnnxLayer {
  size_t inputs() const { return weights.size() / biases.size(); }
  // Row-major, [inputs][outputs].
  std::vector<double> weights, biases;
};

struct OnnxNetwork {
  // The first layer takes (x - input_means) * input_gains.
  std::vector<double> input_means, input_gains;
  std::vector<OnnxLayer> layers;
  Activations activations;
  // If the graph holds its outputs to ±this.
  std::optional<double> output_clip;
  std::map<std::string, std::string> metadata;
  std::string sha256;
};

// Folds constant sums and products into the layers beside them. Refuses by name any operator that
// a policy cannot run. If it is Stride's `own`, what the control path does itself is left out.
absl::StatusOr<OnnxNetwork> ReadOnnx(const Path& path, bool own = false);

}  // namespace stride

#endif  // STRIDE_SERVICES_ADOPTION_ONNX_NETWORK_H_
