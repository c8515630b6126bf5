#include "learner/ppo.h"

#include <ATen/Parallel.h>
#include <ATen/ops/zeros.h>
#include <c10/core/InferenceMode.h>
#include <c10/core/thread_pool.h>

#include <cmath>
#include <numeric>

#include "common/clock.h"
#include "common/task.h"
#include "learner/batch.h"
#include "learner/loss.h"
#include "learner/optimizer.h"
#include "learner/schedule.h"
#include "learner/tensors.h"

namespace stride {

namespace {

constexpr int kValueBlockRows = 256;
// A new critic's advantages would ruin a trained actor.
constexpr int64_t kCriticOnlySteps = 50000;

at::TensorOptions WorkingOptions(const v1::Compute& compute) {
  return at::TensorOptions(at::Device(compute.device()))
      .dtype(compute.precision() == "bfloat16" ? at::kBFloat16 : at::kFloat);
}

std::vector<int> Widths(int inputs, std::span<const int> hidden, int outputs) {
  std::vector<int> widths{inputs};
  widths.insert(widths.end(), hidden.begin(), hidden.end());
  widths.push_back(outputs);
  return widths;
}

std::vector<int> ActorWidths(const v1::Task& task, const v1::ProblemShape& shape) {
  return Widths(shape.frame_mirror().sources_size() * shape.interface().history(),
                View(task.networks().actor()), shape.action_mirror().sources_size());
}

std::vector<int> CriticWidths(const v1::Task& task, const v1::ProblemShape& shape) {
  return Widths(shape.critic_mirror().sources_size(), View(task.networks().critic()), 1);
}

v1::MirrorMap TieOf(const v1::Task& task, const Mlp& mlp, const v1::MirrorMap& frame,
                    const v1::MirrorMap& outputs) {
  return task.ppo().mirror() == v1::MIRROR_TIED ? mlp.ParameterMirror(frame, outputs)
                                                : v1::MirrorMap();
}

v1::MirrorMap ScalarMirror() {
  v1::MirrorMap map;
  map.add_sources(0);
  map.add_signs(1);
  return map;
}

class Ppo final : public Algorithm {
 public:
  Ppo(const v1::Task& task, v1::ProblemShape shape, const v1::Compute& compute)
      : task_(task),
        config_(task_.ppo()),
        shape_(std::move(shape)),
        working_(WorkingOptions(compute)),
        joints_(shape_.action_mirror().sources_size()),
        doubled_(config_.mirror() == v1::MIRROR_AUGMENT),
        activations_{task_.networks().activation() == v1::HIDDEN_UNIT_RELU,
                     task_.networks().tanh_output()},
        actor_(ActorWidths(task_, shape_), joints_, working_, activations_),
        critic_(CriticWidths(task_, shape_), 0, working_, {.relu = activations_.relu}),
        actor_optimizer_(&actor_,
                         TieOf(task_, actor_, shape_.frame_mirror(), shape_.action_mirror())),
        critic_optimizer_(&critic_, TieOf(task_, critic_, shape_.critic_mirror(), ScalarMirror())),
        // Each thread takes its own rows, and runs the libraries single-threaded.
        pool_(compute.threads() - 1, -1, at::init_num_threads) {
    const int64_t parts =
        std::min<int64_t>(compute.threads(), BatchSteps(task_) / config_.minibatches());
    for (int i = 0; i < parts; ++i) parts_.push_back({MlpPass(actor_), MlpPass(critic_)});
    mirror_matrix_ = at::zeros({joints_, joints_});
    for (int j = 0; j < joints_; ++j) {
      mirror_matrix_[shape_.action_mirror().sources(j)][j] = shape_.action_mirror().signs(j);
    }
    mirror_matrix_ = mirror_matrix_.to(working_.device());
  }

  void Initialize() {
    Random random(task_.seed(), Stream::kWeights, 0);
    actor_.Initialize(task_.networks().actor_output_gain(), random);
    critic_.Initialize(1, random);
    actor_optimizer_.TieParameters();
    critic_optimizer_.TieParameters();
    actor_.layers().extras.fill_(std::log(task_.networks().start_std()));
    state_.set_learning_rate(config_.learning_rate());
  }

  absl::Status StartFrom(const v1::Network& network) {
    const Mlp::Layers& layers = actor_.layers();
    const auto same_width = [](const v1::Layer& layer, const at::Tensor& biases) {
      return layer.biases_size() == biases.numel();
    };
    if (!std::ranges::equal(network.layers(), layers.biases, same_width) ||
        network.relu() != activations_.relu || network.tanh_output() != activations_.tanh_output) {
      return Invalid(
          "its hidden layers or their activation are not those of the task's networks.actor");
    }
    for (int i = 0; i < network.layers_size(); ++i) {
      layers.weights[i].view(-1).copy_(TensorOf(network.layers(i).weights()));
      layers.biases[i].copy_(TensorOf(network.layers(i).biases()));
    }
    // A finished policy's noise is annealed, and too little to learn anything new with.
    layers.extras.copy_(
        TensorOf(network.action_std()).clamp_min(task_.networks().start_std() / 2).log());
    actor_.Refresh();
    if (!actor_optimizer_.ParametersAreTied()) {
      return Invalid("its weights are not mirror-tied; add --set ppo.mirror=augment");
    }
    const Normalizer normalizer{{network.input_mean().begin(), network.input_mean().end()},
                                {network.input_gain().begin(), network.input_gain().end()}};
    *state_.mutable_frame_moments() =
        normalizer.ToMoments(1.0 + task_.networks().normalize_steps());
    state_.set_critic_only_updates(UpdatesFor(task_, kCriticOnlySteps));
    state_.set_learning_rate(
        std::max(config_.learning_rate() / 10, config_.adaptation().min_rate()));
    return absl::OkStatus();
  }

  absl::Status Restore(const v1::PpoState& state) {
    ABSL_RETURN_IF_ERROR(actor_optimizer_.Restore(state.actor()));
    ABSL_RETURN_IF_ERROR(critic_optimizer_.Restore(state.critic()));
    state_ = state;
    return absl::OkStatus();
  }

  UpdateStats Update(std::span<const v1::Segment> segments, int64_t update) override {
    SaveOptimizers(&state_);
    Batch batch(task_, shape_, segments);
    const auto open = [&](v1::RunningMoments* moments) {
      return moments->count() < task_.networks().normalize_steps() ? moments : nullptr;
    };
    batch.AddMoments(open(state_.mutable_frame_moments()), open(state_.mutable_critic_moments()));
    EstimateValues(&batch);
    Prepare(batch, update);
    max_std_ = MaxActionStd(task_, update);
    const double rate_before = state_.learning_rate();
    UpdateStats stats = Train(AnnealFactor(task_, update));
    if (!stats.skipped.empty()) {
      actor_optimizer_.Restore(state_.actor()).IgnoreError();
      critic_optimizer_.Restore(state_.critic()).IgnoreError();
      state_.set_learning_rate(rate_before);
      stats = {.skipped = stats.skipped};
    }
    state_.set_critic_only_updates(std::max(0, state_.critic_only_updates() - 1));
    stats.action_std = actor_.layers().extras.exp().mean().item<double>();
    return stats;
  }

  v1::Network Export() const override {
    v1::Network network;
    const Normalizer normalizer = ActorNormalizer();
    Assign(network.mutable_input_mean(), normalizer.mean);
    Assign(network.mutable_input_gain(), normalizer.gain);
    const Mlp::Layers& layers = actor_.layers();
    for (size_t i = 0; i < layers.weights.size(); ++i) {
      v1::Layer* layer = network.add_layers();
      Store(layers.weights[i], layer->mutable_weights());
      Store(layers.biases[i], layer->mutable_biases());
    }
    Store(layers.extras.exp(), network.mutable_action_std());
    network.set_relu(activations_.relu);
    network.set_tanh_output(activations_.tanh_output);
    return network;
  }

  v1::PpoState Save() const override {
    v1::PpoState state = state_;
    SaveOptimizers(&state);
    return state;
  }

 private:
  // One thread's share of every minibatch.
  struct Part {
    MlpPass actor, critic;
    PolicyLoss policy{};
    ValueLoss value{};
  };

  void SaveOptimizers(v1::PpoState* state) const {
    actor_optimizer_.Save(state->mutable_actor());
    critic_optimizer_.Save(state->mutable_critic());
  }

  Normalizer NormalizerOf(const v1::RunningMoments& moments, const v1::MirrorMap& mirror) const {
    return Normalizer::From(moments, mirror.sources_size(),
                            config_.mirror() == v1::MIRROR_NONE ? nullptr : &mirror);
  }
  Normalizer ActorNormalizer() const {
    return NormalizerOf(state_.frame_moments(), shape_.frame_mirror());
  }
  Normalizer CriticNormalizer() const {
    return NormalizerOf(state_.critic_moments(), shape_.critic_mirror());
  }

  // Runs job(0) to job(count - 1), side by side if there are threads for it.
  void Parallel(size_t count, const std::function<void(int)>& job) {
    std::vector<std::exception_ptr> errors(count);
    const auto guarded = [&](int i) {
      const at::AutoDispatchBelowADInplaceOrView no_autograd;
      try {
        job(i);
      } catch (...) {
        errors[i] = std::current_exception();
      }
    };
    for (int i = static_cast<int>(count) - 1; i >= 0; --i) {
      if (i > 0 && pool_.size() > 0) {
        pool_.run([&guarded, i] { guarded(i); });
      } else {
        guarded(i);
      }
    }
    pool_.waitWorkComplete();
    for (const std::exception_ptr& error : errors) {
      if (error) std::rethrow_exception(error);
    }
  }

  // The first row of a part of a minibatch.
  int64_t FirstRow(int minibatch, size_t part) const {
    const int64_t pieces = config_.minibatches() * parts_.size();
    return (1 + doubled_) * (BatchSteps(task_) * (minibatch * parts_.size() + part) / pieces);
  }
  at::Tensor Rows(const at::Tensor& tensor, int minibatch, int part) const {
    return tensor.slice(0, FirstRow(minibatch, part), FirstRow(minibatch, part + 1));
  }

  void EstimateValues(Batch* batch) {
    const int blocks = (batch->ValueCount() - 1) / kValueBlockRows + 1;
    const at::Tensor inputs =
        at::zeros({blocks, kValueBlockRows, shape_.critic_mirror().sources_size()});
    batch->WriteValueInputs(CriticNormalizer(), SpanOf(inputs));
    const at::Tensor values = at::empty({blocks, kValueBlockRows, 1});
    Parallel(parts_.size(), [&](int p) {
      for (int block = p; block < blocks; block += static_cast<int>(parts_.size())) {
        values[block].copy_(parts_[p].critic.Forward(inputs[block].to(working_)));
      }
    });
    batch->SetValues(SpanOf(values));
  }

  // Lays the samples out in a shuffled order, so that every minibatch is a plain slice.
  void Prepare(const Batch& batch, int64_t update) {
    std::vector<int> order(batch.steps());
    std::iota(order.begin(), order.end(), 0);
    Random(task_.seed(), Stream::kShuffle, update).Shuffle(std::span(order));
    const int64_t rows = FirstRow(config_.minibatches(), 0);
    const at::Tensor inputs = at::empty({rows, actor_.layers().weights[0].size(0)});
    const at::Tensor critic_inputs = at::empty({rows, critic_.layers().weights[0].size(0)});
    const at::Tensor actions = at::empty({rows, joints_}), scalars = at::empty({5, rows});
    batch.WriteSamples(
        ActorNormalizer(), CriticNormalizer(), order, doubled_,
        {SpanOf(inputs), SpanOf(critic_inputs), SpanOf(actions), SpanOf(scalars[0]),
         SpanOf(scalars[1]), SpanOf(scalars[2]), SpanOf(scalars[3]), SpanOf(scalars[4])});
    const at::Tensor columns = scalars.to(working_.device());
    const at::Tensor collected_log_probabilities = columns[0];
    targets_ = {.actions = actions.to(working_.device()),
                .advantages = columns[1],
                .start_means = columns.new_empty({rows, joints_}),
                .start_log_std = actor_.layers().extras.clone(),
                .start_log_probabilities = columns.new_empty({rows})};
    returns_ = columns[2];
    start_values_ = columns[3];
    valid_ = columns[4];
    inputs_ = inputs.to(working_);
    critic_inputs_ = critic_inputs.to(working_);

    Parallel(parts_.size(), [&](int p) {
      for (int m = 0; m < config_.minibatches(); ++m) {
        const at::Tensor& means = parts_[p].actor.Forward(Rows(inputs_, m, p));
        Rows(targets_.start_means, m, p).copy_(means);
        Rows(targets_.start_log_probabilities, m, p)
            .copy_(LogProbabilities(Rows(targets_.actions, m, p), means, targets_.start_log_std));
      }
    });
    // The batch was collected by an older policy than the one that this update starts from.
    const at::Tensor lag_weights = targets_.start_log_probabilities.sub(collected_log_probabilities)
                                       .clamp_max_(std::log(config_.max_lag_weight()))
                                       .exp_();
    targets_.advantages.mul_(lag_weights).mul_(valid_);
  }

  void ComputeGradients(int m, int p, double anneal) {
    Part& part = parts_[p];
    const auto rows = static_cast<double>(FirstRow(m + 1, 0) - FirstRow(m, 0));
    const at::Tensor& means = part.actor.Forward(Rows(inputs_, m, p));
    part.policy = ClippedPolicyLoss(means, actor_.layers().extras,
                                    {Rows(targets_.actions, m, p), Rows(targets_.advantages, m, p),
                                     Rows(targets_.start_means, m, p), targets_.start_log_std,
                                     Rows(targets_.start_log_probabilities, m, p)},
                                    config_.clip(), config_.entropy() * anneal, rows);
    if (doubled_) {
      AddMirrorGradient(means, mirror_matrix_, config_.mirror_loss(), rows,
                        part.policy.means_gradient);
    }
    part.actor.Backward(part.policy.means_gradient);
    part.actor.extras_gradient().copy_(part.policy.log_std_gradient);

    part.value =
        SquaredValueLoss(part.critic.Forward(Rows(critic_inputs_, m, p)).squeeze(1),
                         Rows(returns_, m, p), Rows(start_values_, m, p), Rows(valid_, m, p),
                         config_.clip_value() ? config_.clip() : 0, rows);
    part.critic.Backward(part.value.gradient.unsqueeze(1));
  }

  // Returns the name of a network whose gradient is not finite, or nothing.
  std::string_view ApplyGradients(double actor_rate, double critic_rate) {
    std::array<bool, 2> finite{true, true};
    Parallel(2, [&](int job) {
      const bool is_actor = job == 0;
      if (is_actor && state_.critic_only_updates() > 0) return;
      const auto pass = is_actor ? &Part::actor : &Part::critic;
      const at::Tensor& gradient = (parts_[0].*pass).gradient();
      for (const Part& part : std::span(parts_).subspan(1)) gradient.add_((part.*pass).gradient());
      finite[job] =
          (is_actor ? actor_optimizer_ : critic_optimizer_)
              .Step(gradient, is_actor ? actor_rate : critic_rate, config_.max_gradient_norm());
    });
    actor_.layers().extras.clamp_(std::log(task_.networks().min_std()), std::log(max_std_));
    return !finite[1] ? "critic" : !finite[0] ? "actor" : "";
  }

  UpdateStats Train(double anneal) {
    const v1::Adaptation& adaptation = config_.adaptation();
    const auto adapt = [&](v1::RateRule when, double kl) {
      if (adaptation.rule() != when || state_.critic_only_updates() > 0) return;
      state_.set_learning_rate(AdaptRate(adaptation, state_.learning_rate(), kl, anneal));
    };
    UpdateStats stats;
    for (int epoch = 0; epoch < config_.epochs(); ++epoch) {
      stats = {};  // The last epoch's are reported.
      for (int m = 0; m < config_.minibatches(); ++m) {
        Parallel(parts_.size(), [&](int p) { ComputeGradients(m, p, anneal); });
        double kl = 0;
        for (const Part& part : parts_) {
          kl += part.policy.kl.item<double>();
          stats.policy_loss += part.policy.surrogate.item<double>() / config_.minibatches();
          stats.value_loss += part.value.loss.item<double>() / config_.minibatches();
        }
        stats.kl += kl / config_.minibatches();
        adapt(v1::RATE_RULE_PER_MINIBATCH, kl);
        stats.learning_rate =
            state_.learning_rate() * (adaptation.rule() == v1::RATE_RULE_FIXED ? anneal : 1);
        const std::string_view bad =
            ApplyGradients(stats.learning_rate, config_.has_critic_learning_rate()
                                                    ? config_.critic_learning_rate() * anneal
                                                    : stats.learning_rate);
        if (!bad.empty()) return {.skipped = absl::StrCat("the ", bad, "'s gradient")};
      }
    }
    adapt(v1::RATE_RULE_PER_UPDATE, stats.kl);
    return stats;
  }

  const v1::Task task_;
  const v1::Ppo& config_;
  const v1::ProblemShape shape_;
  const at::TensorOptions working_;
  const int joints_;
  const bool doubled_;
  const Activations activations_;
  Mlp actor_, critic_;
  Optimizer actor_optimizer_, critic_optimizer_;
  // Its optimizers' states are those before the latest update, to undo it with.
  v1::PpoState state_;
  at::Tensor mirror_matrix_;
  // The present update's samples.
  at::Tensor inputs_, critic_inputs_, returns_, start_values_, valid_;
  PolicyTargets targets_;
  double max_std_ = 0;
  std::vector<Part> parts_;
  c10::ThreadPool pool_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Algorithm>> MakePpo(const v1::Checkpoint& state,
                                                   const v1::ProblemShape& shape,
                                                   const v1::Network* start) {
  at::set_num_threads(1);
  auto ppo = std::make_unique<Ppo>(state.bundle().task(), shape, state.compute());
  if (state.has_ppo()) {
    ABSL_RETURN_IF_ERROR(ppo->Restore(state.ppo()));
  } else {
    ppo->Initialize();
    if (start != nullptr) {
      ABSL_RETURN_IF_ERROR(At("--from", ppo->StartFrom(*start)));
    }
  }
  return ppo;
}

double ProductFloorS(const v1::Checkpoint& state, const v1::ProblemShape& shape) {
  constexpr int kRepeats = 20;
  at::set_num_threads(1);
  const v1::Task& task = state.bundle().task();
  const at::TensorOptions working = WorkingOptions(state.compute());
  const int64_t steps = BatchSteps(task) / task.ppo().minibatches();
  const int64_t rows = steps * (task.ppo().mirror() == v1::MIRROR_AUGMENT ? 2 : 1);
  Products products;
  const auto time_s = [&](const at::Tensor& a, const at::Tensor& b, const at::Tensor& out) {
    products.Multiply(a, b, out);
    const double start_s = SteadySeconds();
    for (int i = 0; i < kRepeats; ++i) products.Multiply(a, b, out);
    out[0][0].item<float>();  // Waits for a GPU.
    return (SteadySeconds() - start_s) / kRepeats;
  };
  double total_s = 0;
  for (const std::vector<int>& widths : {ActorWidths(task, shape), CriticWidths(task, shape)}) {
    for (size_t i = 1; i < widths.size(); ++i) {
      const at::Tensor x = at::zeros({rows, widths[i - 1]}, working);
      const at::Tensor y = at::zeros({rows, widths[i]}, working);
      const at::Tensor w = at::zeros({widths[i - 1], widths[i]}, working);
      const double backward_s =
          time_s(x.t(), y, w.to(at::kFloat)) + (i > 1 ? time_s(y, w.t(), x) : 0);
      total_s += (task.ppo().epochs() + 1) * time_s(x, w, y) + task.ppo().epochs() * backward_s;
    }
  }
  return total_s / static_cast<double>(steps);
}

}  // namespace stride
