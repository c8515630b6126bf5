#include "services/adoption/input_columns.h"

#include <cmath>

#include "common/base/numbers.h"
#include "common/policy/network.h"

namespace stride {

v1::Network Rewire(const OnnxNetwork& source, std::span<const InputColumn> columns, int frame_size,
                   int history) {
  v1::Network network;
  SetActivations(source.activations, &network);
  // A policy normalises every frame alike. What differs between frames goes into the first layer.
  const std::span<float> means = Sized(network.mutable_input_mean(), frame_size),
                         gains = Sized(network.mutable_input_gain(), frame_size);
  std::ranges::fill(gains, 1);
  for (size_t k = 0; k < columns.size(); ++k) {
    const auto& [frame, entry, factor] = columns[k];
    if (source.input_gains[k] * factor == 0) continue;
    means[entry] = static_cast<float>(source.input_means[k] / factor);
    gains[entry] = static_cast<float>(std::abs(source.input_gains[k] * factor));
  }

  const OnnxLayer& given = source.layers[0];
  const size_t outputs = given.biases.size();
  OnnxLayer first{std::vector<double>(outputs * frame_size * history), given.biases};
  for (size_t k = 0; k < columns.size(); ++k) {
    const auto& [frame, entry, factor] = columns[k];
    const double slope = factor * (source.input_gains[k] / gains[entry]);
    const double offset = (factor * means[entry] - source.input_means[k]) * source.input_gains[k];
    for (size_t i = 0; i < outputs; ++i) {
      first.weights[(frame * frame_size + entry) * outputs + i] +=
          slope * given.weights[k * outputs + i];
      first.biases[i] += offset * given.weights[k * outputs + i];
    }
  }
  for (const OnnxLayer& each : source.layers) {
    const OnnxLayer& layer = &each == &given ? first : each;
    v1::Layer* out = network.add_layers();
    Assign(out->mutable_weights(), layer.weights);
    Assign(out->mutable_biases(), layer.biases);
  }
  return network;
}

}  // namespace stride
