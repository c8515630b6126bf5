#include "services/python/vector_environment.h"

namespace stride {

VectorEnvironment::VectorEnvironment(std::shared_ptr<const CompiledTask> compiled, int count,
                                     int threads)
    : compiled_(std::move(compiled)),
      count_(count),
      team_(std::min(threads, (count - 1) / kLanes + 1)),
      batches_((count - 1) / kLanes + 1),
      final_policy_(static_cast<size_t>(count) * compiled_->path.input_size()),
      final_critic_(static_cast<size_t>(count) * critic_size()),
      paced_(compiled_->bundle.task()),
      finished_(batches_.size()),
      moving_(StartCurricula(paced_)),
      levels_(LevelsOf(moving_)) {
  paced_.mutable_rollout()->set_environments(count);
  paced_.mutable_rollout()->set_steps(1);
  team_.Run(std::ssize(batches_), [&](int b) { batches_[b] = std::make_unique<Batch>(compiled_); });
}

void VectorEnvironment::Reset(uint64_t seed, const bool* chosen, const Observations& out) {
  const std::scoped_lock lock(mutex_);
  team_.Run(std::ssize(batches_), [&](int b) {
    Environment& environment = batches_[b]->environment;
    environment.SetLevels(levels_);
    LaneMask lanes = 0;
    for (const int lane : EachLane(LanesOf(b))) {
      if (chosen != nullptr && !chosen[b * kLanes + lane]) continue;
      lanes |= OnlyLane(lane);
      environment.Seed(lane, Random(seed, Stream::kEnvironment, b * kLanes + lane).Next(), 0);
    }
    BeginEpisodes(b, lanes);
    environment.CutShort(lanes);
    Write(b, LanesOf(b), out);
  });
}

void VectorEnvironment::BeginEpisodes(int batch, LaneMask lanes) {
  auto& [environment, episodes] = *batches_[batch];
  environment.Reset(lanes);
  environment.Observe(lanes);
  for (const int lane : EachLane(lanes)) {
    episodes[lane].Clear();
    episodes[lane].set_start_batch(steps_);
  }
}

void VectorEnvironment::Write(int batch, LaneMask lanes, const Observations& out) {
  Environment& environment = batches_[batch]->environment;
  for (const int lane : EachLane(lanes)) {
    const size_t row = batch * kLanes + lane;
    std::ranges::copy(environment.stepper().history(lane),
                      out.policy + row * compiled_->path.input_size());
    CopyLane(environment.critic_frame(), lane, out.critic + row * critic_size());
  }
}

void VectorEnvironment::Step(const float* actions, const Results& out) {
  const std::scoped_lock lock(mutex_);
  ++steps_;
  team_.Run(std::ssize(batches_), [&](int b) { StepBatch(b, actions, out); });
  levels_changed_ = false;
  MoveCurricula();
}

void VectorEnvironment::StepBatch(int batch, const float* actions, const Results& out) {
  auto& [environment, episodes] = *batches_[batch];
  if (levels_changed_) environment.SetLevels(levels_);
  const LaneMask lanes = LanesOf(batch);
  const size_t first = static_cast<size_t>(batch) * kLanes, joints = compiled_->path.joints();
  const StepOutcome outcome =
      environment.Step(lanes, {actions + first * joints, std::popcount(lanes) * joints});
  const Reward& reward = environment.reward();
  const size_t terms = reward.terms().size();
  finished_[batch].clear_episodes();
  for (const int lane : EachLane(lanes)) {
    const size_t row = first + lane;
    out.fell[row] = HasLane(outcome.fell, lane);
    out.timed_out[row] = HasLane(outcome.timed_out, lane);
    out.diverged[row] = HasLane(outcome.diverged, lane);
    out.rewards[row] = out.diverged[row] ? 0 : reward.total()[lane];
    CopyLane(reward.terms(), lane, out.terms + row * terms);
    v1::FinishedEpisode& episode = episodes[lane];
    episode.set_tracking_sum(episode.tracking_sum() + reward.tracking()[lane]);
    if (!out.fell[row] && !out.timed_out[row]) continue;
    episode.set_steps(environment.age(lane));
    episode.set_cut_short(out.timed_out[row] && environment.IsCutShort(lane));
    *finished_[batch].add_episodes() = episode;
  }
  // What diverged is not fit to be seen, so the last observation is the one before.
  environment.Observe(lanes & ~outcome.diverged);
  Write(batch, outcome.Ended(), {final_policy_.data(), final_critic_.data()});
  for (const int lane : EachLane(outcome.diverged)) {
    std::fill_n(out.terms + (first + lane) * terms, terms, 0.0F);
    std::fill_n(final_critic_.data() + (first + lane) * critic_size(), critic_size(), 0.0F);
  }
  BeginEpisodes(batch, outcome.Ended());
  Write(batch, lanes, out.observations);
}

void VectorEnvironment::MoveCurricula() {
  AdvanceCurricula(paced_, finished_, steps_, &moving_);
  for (const auto& [name, state] : moving_)
    levels_changed_ |=
        std::exchange((*levels_.mutable_stages())[name], state.stage()) != state.stage();
}

std::map<std::string, int> VectorEnvironment::Stages() {
  const std::scoped_lock lock(mutex_);
  return {levels_.stages().begin(), levels_.stages().end()};
}

absl::Status VectorEnvironment::SetStage(const std::string& curriculum, int stage) {
  const std::scoped_lock lock(mutex_);
  if (!levels_.stages().contains(curriculum))
    return Invalid(Unknown("curriculum", curriculum, SortedKeys(levels_.stages())));
  const int last = LastStage(paced_.curricula().at(curriculum));
  if (stage < 0 || stage > last) return Invalid(curriculum, " has the stages 0 to ", last);
  moving_.erase(curriculum);
  (*levels_.mutable_stages())[curriculum] = stage;
  levels_changed_ = true;
  return absl::OkStatus();
}

}  // namespace stride
