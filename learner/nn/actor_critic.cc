#include "learner/nn/actor_critic.h"

#include <cmath>

#include "common/policy/network.h"
#include "common/task/task.h"
#include "learner/nn/tensors.h"

namespace stride {
namespace {
MlpLayout LayoutOf(const v1::Task& task, const at::TensorOptions& working,
                   const v1::MirrorMap& frame, int frames, std::span<const int> hidden,
                   const v1::MirrorMap& outputs, int extras) {
  std::vector<int> widths{frames * frame.sources_size()};
  widths.insert(widths.end(), hidden.begin(), hidden.end());
  widths.push_back(outputs.sources_size());
  const MlpLayout plain(widths, extras);
  return task.ppo().mirror() == v1::MIRROR_TIED
             ? plain.Symmetric(frame, outputs, IsFolded(task, working))
             : plain;
}

v1::MirrorMap ScalarMirror() {
  v1::MirrorMap map;
  map.add_sources(0);
  map.add_signs(1);
  return map;
}
}  // namespace

at::TensorOptions WorkingOptions(const v1::Compute& compute) {
  return at::TensorOptions(at::Device(compute.device()))
      .dtype(compute.precision() == "bfloat16" ? at::kBFloat16 : at::kFloat);
}

ActorCritic::ActorCritic(const v1::Task& task, const v1::TensorSpec& shape,
                         const at::TensorOptions& working)
    : task_(task),
      shape_(shape),
      activations_(ActivationsOf(task.networks())),
      actor_(LayoutOf(task, working, shape.frame_mirror(), shape.interface().history(),
                      View(task.networks().actor()), shape.action_mirror(),
                      shape.action_mirror().sources_size()),
             working, activations_),
      critic_(LayoutOf(task, working, shape.critic_mirror(), 1, View(task.networks().critic()),
                       ScalarMirror(), 0),
              working, {.hidden = activations_.hidden}),
      actor_optimizer_(&actor_, task.ppo().optimizer() == v1::OPTIMIZER_KIND_MUON),
      critic_optimizer_(&critic_, task.ppo().optimizer() == v1::OPTIMIZER_KIND_MUON) {}

void ActorCritic::Initialize() {
  Random random(task_.seed(), Stream::kWeights, 0);
  actor_.Initialize(task_.networks().actor_output_gain(), random);
  critic_.Initialize(1, random);
  actor_optimizer_.TieParameters();
  critic_optimizer_.TieParameters();
  log_std().fill_(std::log(task_.networks().start_std()));
}

absl::Status ActorCritic::StartFrom(const v1::Network& network) {
  const bool folded = actor_.layout().sides() == 2;
  const MlpLayout plain = folded ? actor_.layout().Other() : actor_.layout();
  const at::Tensor given = at::empty({plain.size()});
  const MlpLayout::Layers layers = plain.Split(given);
  for (int i = 0; i < network.layers_size(); ++i) {
    layers.weights[i][0].view(-1).copy_(TensorOf(network.layers(i).weights()));
    layers.biases[i].copy_(TensorOf(network.layers(i).biases()));
  }
  // A finished policy's noise is annealed, and too little to learn anything new with.
  layers.extras.copy_(
      TensorOf(network.action_std()).clamp_min(task_.networks().start_std() / 2).log());
  const at::Tensor other = plain.ToOther(given);
  if (!plain.Other().ToOther(other).allclose(given, 1e-3, 1e-4))
    return Invalid("its weights are not mirror-tied; add --set ppo.mirror=augment");
  actor_.parameters().copy_(folded ? other : given);
  actor_.Refresh();
  const Normalizer normalizer{{network.input_mean().begin(), network.input_mean().end()},
                              {network.input_gain().begin(), network.input_gain().end()}};
  frame_moments_ = normalizer.ToMoments(1.0 + task_.networks().normalize_steps());
  return absl::OkStatus();
}

v1::Network ActorCritic::Export() const {
  v1::Network network;
  const Normalizer normalizer = ActorNormalizer();
  Assign(network.mutable_input_mean(), normalizer.mean);
  Assign(network.mutable_input_gain(), normalizer.gain);
  const MlpLayout& own = actor_.layout();
  const MlpLayout::Layers layers = own.sides() == 2
                                       ? own.Other().Split(own.ToOther(actor_.parameters()))
                                       : own.Split(actor_.parameters().cpu());
  for (size_t i = 0; i < layers.weights.size(); ++i) {
    v1::Layer* layer = network.add_layers();
    Store(layers.weights[i][0], layer->mutable_weights());
    Store(layers.biases[i], layer->mutable_biases());
  }
  Store(layers.extras.exp(), network.mutable_action_std());
  SetActivations(activations_, &network);
  return network;
}

void ActorCritic::Save(v1::PpoState* state) const {
  actor_optimizer_.Save(state->mutable_actor());
  critic_optimizer_.Save(state->mutable_critic());
  *state->mutable_frame_moments() = frame_moments_;
  *state->mutable_critic_moments() = critic_moments_;
}

absl::Status ActorCritic::Restore(const v1::PpoState& state) {
  frame_moments_ = state.frame_moments();
  critic_moments_ = state.critic_moments();
  ABSL_RETURN_IF_ERROR(actor_optimizer_.Restore(state.actor()));
  return critic_optimizer_.Restore(state.critic());
}

void ActorCritic::Observe(const Batch& batch) {
  const auto open = [&](v1::RunningMoments* moments) {
    return moments->count() < task_.networks().normalize_steps() ? moments : nullptr;
  };
  batch.AddMoments(open(&frame_moments_), open(&critic_moments_));
}

Normalizer ActorCritic::ActorNormalizer() const {
  return NormalizerOf(frame_moments_, shape_.frame_mirror());
}

Normalizer ActorCritic::CriticNormalizer() const {
  return NormalizerOf(critic_moments_, shape_.critic_mirror());
}

Normalizer ActorCritic::NormalizerOf(const v1::RunningMoments& moments,
                                     const v1::MirrorMap& mirror) const {
  return Normalizer::From(moments, mirror.sources_size(),
                          task_.ppo().mirror() == v1::MIRROR_NONE ? nullptr : &mirror);
}
}  // namespace stride
