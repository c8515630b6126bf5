#include "learner/nn/ppo.h"

#include <ATen/Parallel.h>
#include <ATen/ops/zeros.h>

#include <cmath>
#include <numeric>

#include "common/task/task.h"
#include "learner/nn/actor_critic.h"
#include "learner/nn/loss.h"
#include "learner/nn/tensors.h"
#include "learner/nn/thread_team.h"
#include "learner/ppo/schedule.h"

namespace stride {

namespace {

constexpr int kValueBlockRows = 256;
// A new critic's advantages would ruin a trained actor.
constexpr int64_t kCriticOnlySteps = 50000;

class Ppo final : public Algorithm {
 public:
  Ppo(const v1::Task& task, v1::TensorSpec shape, const v1::Compute& compute)
      : task_(task),
        config_(task_.ppo()),
        shape_(std::move(shape)),
        working_(WorkingOptions(compute)),
        joints_(shape_.action_mirror().sources_size()),
        doubled_(config_.mirror() == v1::MIRROR_AUGMENT),
        networks_(task_, shape_, working_),
        team_(compute.threads()) {
    const int64_t parts =
        std::min<int64_t>(compute.threads(), BatchSteps(task_) / config_.minibatches());
    for (int i = 0; i < parts; ++i)
      parts_.push_back({MlpPass(networks_.actor()), MlpPass(networks_.critic())});
    mirror_matrix_ = at::zeros({joints_, joints_});
    for (int j = 0; j < joints_; ++j) {
      mirror_matrix_[shape_.action_mirror().sources(j)][j] = shape_.action_mirror().signs(j);
    }
    mirror_matrix_ = mirror_matrix_.to(working_.device());
  }

  absl::Status Begin(const v1::Network* start) {
    networks_.Initialize();
    state_.set_learning_rate(config_.learning_rate());
    if (start == nullptr) return absl::OkStatus();
    state_.set_critic_only_updates(UpdatesFor(task_, kCriticOnlySteps));
    state_.set_learning_rate(
        std::max(config_.learning_rate() / 10, config_.adaptation().min_rate()));
    return At("--from", networks_.StartFrom(*start));
  }

  absl::Status Restore(const v1::PpoState& state) {
    state_ = state;
    return networks_.Restore(state);
  }

  UpdateStats Update(std::span<const v1::Segment> segments, int64_t update) override {
    Batch batch(task_, shape_, segments);
    networks_.Observe(batch);
    networks_.Save(&state_);
    EstimateValues(&batch);
    Prepare(batch, update);
    max_std_ = MaxActionStd(task_, update);
    const double rate_before = state_.learning_rate();
    UpdateStats stats = Train(AnnealFactor(task_, update));
    if (!stats.skipped.empty()) {
      networks_.Restore(state_).IgnoreError();
      state_.set_learning_rate(rate_before);
      stats = {.skipped = stats.skipped};
    }
    state_.set_critic_only_updates(std::max(0, state_.critic_only_updates() - 1));
    stats.action_std = networks_.log_std().exp().mean().item<double>();
    return stats;
  }

  v1::Network Export() const override { return networks_.Export(); }

  v1::PpoState Save() const override {
    v1::PpoState state = state_;
    networks_.Save(&state);
    return state;
  }

 private:
  // One thread's share of every minibatch.
  struct Part {
    MlpPass actor, critic;
    PolicyLoss policy{};
    ValueLoss value{};
  };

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
    batch->WriteValueInputs(networks_.CriticNormalizer(), SpanOf(inputs));
    const at::Tensor values = at::empty({blocks, kValueBlockRows, 1});
    team_.Run(parts_.size(), [&](int p) {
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
    const at::Tensor inputs = at::empty({rows, ActorWidths(task_, shape_).front()});
    const at::Tensor critic_inputs = at::empty({rows, CriticWidths(task_, shape_).front()});
    const at::Tensor actions = at::empty({rows, joints_}), scalars = at::empty({5, rows});
    batch.WriteSamples(
        networks_.ActorNormalizer(), networks_.CriticNormalizer(), order, doubled_,
        {SpanOf(inputs), SpanOf(critic_inputs), SpanOf(actions), SpanOf(scalars[0]),
         SpanOf(scalars[1]), SpanOf(scalars[2]), SpanOf(scalars[3]), SpanOf(scalars[4])});
    const at::Tensor columns = scalars.to(working_.device());
    const at::Tensor collected_log_probabilities = columns[0];
    targets_ = {.actions = actions.to(working_.device()),
                .advantages = columns[1],
                .start_means = columns.new_empty({rows, joints_}),
                .start_log_std = networks_.log_std().clone(),
                .start_log_probabilities = columns.new_empty({rows})};
    returns_ = columns[2];
    start_values_ = columns[3];
    valid_ = columns[4];
    inputs_ = inputs.to(working_);
    critic_inputs_ = critic_inputs.to(working_);

    team_.Run(parts_.size(), [&](int p) {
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
    part.policy = ClippedPolicyLoss(means, networks_.log_std(),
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
    team_.Run(2, [&](int job) {
      const bool is_actor = job == 0;
      if (is_actor && state_.critic_only_updates() > 0) return;
      const auto pass = is_actor ? &Part::actor : &Part::critic;
      const at::Tensor& gradient = (parts_[0].*pass).gradient();
      for (const Part& part : std::span(parts_).subspan(1)) gradient.add_((part.*pass).gradient());
      finite[job] =
          (is_actor ? networks_.actor_optimizer() : networks_.critic_optimizer())
              .Step(gradient, is_actor ? actor_rate : critic_rate, config_.max_gradient_norm());
    });
    networks_.log_std().clamp_(std::log(task_.networks().min_std()), std::log(max_std_));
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
        team_.Run(parts_.size(), [&](int p) { ComputeGradients(m, p, anneal); });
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
  const v1::TensorSpec shape_;
  const at::TensorOptions working_;
  const int joints_;
  const bool doubled_;
  ActorCritic networks_;
  // The rates; and the networks as they were before the latest update, to undo it with.
  v1::PpoState state_;
  at::Tensor mirror_matrix_;
  // The present update's samples.
  at::Tensor inputs_, critic_inputs_, returns_, start_values_, valid_;
  PolicyTargets targets_;
  double max_std_ = 0;
  std::vector<Part> parts_;
  ThreadTeam team_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Algorithm>> MakePpo(const v1::Checkpoint& state,
                                                   const v1::TensorSpec& shape,
                                                   const v1::Network* start) {
  at::set_num_threads(1);
  auto ppo = std::make_unique<Ppo>(state.bundle().task(), shape, state.compute());
  ABSL_RETURN_IF_ERROR(state.has_ppo() ? ppo->Restore(state.ppo()) : ppo->Begin(start));
  return ppo;
}

}  // namespace stride
