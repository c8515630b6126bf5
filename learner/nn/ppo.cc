#include "learner/nn/ppo.h"

#include <ATen/Parallel.h>
#include <ATen/core/LegacyTypeDispatch.h>

#include "common/task/task.h"
#include "learner/nn/epochs.h"
#include "learner/ppo/schedule.h"

namespace stride {

namespace {

// A new critic's advantages would ruin a trained actor.
constexpr int64_t kCriticOnlySteps = 50000;

class Ppo final : public Algorithm {
 public:
  Ppo(const v1::Task& task, v1::TensorSpec shape, const v1::Compute& compute)
      : task_(task),
        config_(task_.ppo()),
        shape_(std::move(shape)),
        networks_(task_, shape_, WorkingOptions(compute)),
        epochs_(task_, shape_, compute, &networks_) {}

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
    state_.set_learning_rate(state.learning_rate());
    state_.set_critic_only_updates(state.critic_only_updates());
    return networks_.Restore(state);
  }

  UpdateStats Update(std::span<const v1::Segment> segments, int64_t update) override {
    const at::AutoDispatchBelowADInplaceOrView no_autograd;
    Batch batch(task_, shape_, segments);
    networks_.Observe(batch);
    epochs_.Load(&batch, update);
    networks_.actor_optimizer().Mark();
    networks_.critic_optimizer().Mark();
    const double anneal = AnnealFactor(task_, update);
    const bool fixed = config_.adaptation().rule() == v1::RATE_RULE_FIXED;
    const Epochs::Plan plan{.rate = state_.learning_rate() * (fixed ? anneal : 1),
                            .anneal_factor = anneal,
                            .max_std = MaxActionStd(task_, update),
                            .actor_learns = state_.critic_only_updates() == 0};
    epochs_.Run(plan);
    UpdateStats stats = Conclude(plan);
    state_.set_critic_only_updates(std::max(0, state_.critic_only_updates() - 1));
    stats.action_std = networks_.log_std().cpu().exp().mean().item<double>();
    return stats;
  }

  v1::Network Export() const override { return networks_.Export(); }

  v1::PpoState Save() const override {
    v1::PpoState state = state_;
    networks_.Save(&state);
    return state;
  }

 private:
  // Either undoes the update, or sets the next one's rate.
  UpdateStats Conclude(const Epochs::Plan& plan) {
    const bool critic_finite = networks_.critic_optimizer().StayedFinite();
    if (!critic_finite || !networks_.actor_optimizer().StayedFinite()) {
      networks_.actor_optimizer().Undo();
      networks_.critic_optimizer().Undo();
      return {.skipped = critic_finite ? "the actor's gradient" : "the critic's gradient"};
    }
    const UpdateStats stats = epochs_.Stats();
    const v1::Adaptation& adaptation = config_.adaptation();
    if (adaptation.rule() == v1::RATE_RULE_PER_MINIBATCH) {
      state_.set_learning_rate(stats.learning_rate);
    } else if (adaptation.rule() == v1::RATE_RULE_PER_UPDATE && plan.actor_learns) {
      state_.set_learning_rate(AdaptRate(adaptation, plan.rate, stats.kl, plan.anneal_factor));
    }
    return stats;
  }

  const v1::Task task_;
  const v1::Ppo& config_;
  const v1::TensorSpec shape_;
  ActorCritic networks_;
  Epochs epochs_;
  // Only the rate, and the count of updates left to the critic alone.
  v1::PpoState state_;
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
