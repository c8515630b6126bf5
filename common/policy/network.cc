#include "common/policy/network.h"

#include <algorithm>
#include <utility>

#include "common/base/numbers.h"

namespace stride {

Activations ActivationsOf(const v1::Network& network) {
  return {network.relu()          ? Activation::kRelu
          : network.tanh_hidden() ? Activation::kTanh
                                  : Activation::kElu,
          network.tanh_output() ? Activation::kTanh : Activation::kNone};
}

void SetActivations(const Activations& activations, v1::Network* network) {
  network->set_relu(activations.hidden == Activation::kRelu);
  network->set_tanh_hidden(activations.hidden == Activation::kTanh);
  network->set_tanh_output(activations.output == Activation::kTanh);
}

absl::StatusOr<Network> Network::Create(const v1::Network& network, int frame_size, int history,
                                        int outputs) {
  constexpr int kMaxLayers = 16;
  if (network.input_mean_size() != frame_size || network.input_gain_size() != frame_size ||
      !AllSane(network.input_mean()) || !AllSane(network.input_gain())) {
    return Invalid("the normaliser is not ", frame_size, " finite means and gains");
  }
  if (network.action_std_size() != outputs || !AllSane(network.action_std()) ||
      std::ranges::min(network.action_std()) <= 0) {
    return Invalid("the action noise is not ", outputs, " positive numbers");
  }
  if (network.layers().empty() || network.layers_size() > kMaxLayers) {
    return Invalid("a network needs 1 to ", kMaxLayers, " layers");
  }
  Network result;
  size_t width = static_cast<size_t>(frame_size) * history;
  result.widest_ = width;
  for (int i = 0; i < network.layers_size(); ++i) {
    const v1::Layer& layer = network.layers(i);
    const bool last = i + 1 == network.layers_size();
    if (layer.biases().empty() || (last && layer.biases_size() != outputs) ||
        std::cmp_not_equal(layer.weights_size(), width * layer.biases_size())) {
      return Invalid("layer ", i, " has the wrong shape");
    }
    if (!AllSane(layer.weights()) || !AllSane(layer.biases())) {
      return Invalid("layer ", i, " has a weight that is huge or not a number");
    }
    result.layers_.emplace_back().Load(View(layer.weights()), View(layer.biases()),
                                       ActivationsOf(network).Of(last));
    width = layer.biases_size();
    result.widest_ = std::max(result.widest_, width);
  }
  result.input_mean_.assign(network.input_mean().begin(), network.input_mean().end());
  result.input_gain_.assign(network.input_gain().begin(), network.input_gain().end());
  result.action_std_.assign(network.action_std().begin(), network.action_std().end());
  return result;
}

std::span<const float> Network::Run(std::span<const float> inputs, Scratch* scratch) const {
  const size_t rows = inputs.size() / layers_.front().inputs();
  if (scratch->in.size() < rows * widest_) {
    scratch->in.resize(rows * widest_);
    scratch->out.resize(rows * widest_);
  }
  const size_t frame_size = input_mean_.size();
  for (size_t start = 0; start < inputs.size(); start += frame_size) {
    for (size_t i = 0; i < frame_size; ++i) {
      scratch->in[start + i] = (inputs[start + i] - input_mean_[i]) * input_gain_[i];
    }
  }
  for (const DenseLayer& layer : layers_) {
    layer.Apply(scratch->in.data(), static_cast<int>(rows), scratch->out.data());
    std::swap(scratch->in, scratch->out);
  }
  return {scratch->in.data(), rows * layers_.back().outputs()};
}

}  // namespace stride
