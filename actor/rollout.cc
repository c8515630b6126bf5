#include "actor/rollout.h"

#include <algorithm>
#include <cmath>

#include "common/base/numbers.h"
#include "common/clock.h"
#include "common/task/task.h"

namespace stride {

Rollout::Rollout(std::shared_ptr<const CompiledTask> compiled)
    : compiled_(std::move(compiled)),
      environment_(compiled_),
      steps_(compiled_->bundle.task().rollout().steps()),
      term_sums_(GaitSum::kCount + compiled_->shape.reward_names_size()),
      noise_(compiled_->path.joints()),
      actions_(kLanes * noise_.size()) {}

absl::Status Rollout::Run(const v1::RolloutItem& item, const Network& network, v1::Segment* segment,
                          v1::WorkCost* cost) {
  environment_.SetLevels(item.levels());
  Size(item.states_size(), segment);
  float log_std_sum = 0;
  for (const float std : network.action_std()) log_std_sum += std::log(std);
  std::ranges::fill(*segment->mutable_log_probabilities(), -log_std_sum);
  const double physics_before_s = environment_.simulation().engine().seconds();
  for (int first = 0; first < item.states_size(); first += kLanes) {
    const Batch batch{item, first, std::min(kLanes, item.states_size() - first), *segment};
    const LaneMask lanes = FirstLanes(batch.size);
    ABSL_RETURN_IF_ERROR(Load(batch));
    for (int step = 0; step < steps_; ++step) {
      RecordInputs(batch, step);
      const double start_s = SteadySeconds();
      const std::span<const float> means = environment_.stepper().Infer(network, batch.size);
      cost->set_inference_s(cost->inference_s() + SteadySeconds() - start_s);
      SampleActions(batch, step, means, network.action_std());
      const StepOutcome outcome = environment_.Step(lanes, std::span(actions_).first(means.size()));
      RecordStep(batch, step, outcome);
      environment_.Reset(outcome.Ended());
      environment_.Observe(lanes);
    }
    RecordInputs(batch, steps_);
    Save(batch);
  }
  cost->set_physics_s(cost->physics_s() + environment_.simulation().engine().seconds() -
                      physics_before_s);
  return absl::OkStatus();
}

void Rollout::Size(int environments, v1::Segment* segment) const {
  const ControlPath& path = compiled_->path;
  const size_t lanes = environments;
  segment->Clear();
  Sized(segment->mutable_frames(), lanes * (path.input_size() + (steps_ - 1) * path.frame_size()));
  Sized(segment->mutable_critic_frames(),
        lanes * (steps_ + 1) * environment_.critic_frame().size());
  Sized(segment->mutable_actions(), lanes * steps_ * path.joints());
  Sized(segment->mutable_log_probabilities(), lanes * steps_);
  Sized(segment->mutable_rewards(), lanes * steps_);
  Sized(segment->mutable_outcomes(), lanes * steps_);
  Sized(segment->mutable_gait_sums(), GaitSum::kCount);
  Sized(segment->mutable_reward_sums(), term_sums_.size() - GaitSum::kCount);
}

absl::Status Rollout::Load(const Batch& batch) {
  const v1::RolloutItem& item = batch.item;
  const int first_environment = item.first_environment() + batch.first;
  LaneMask fresh = 0;
  for (int lane = 0; lane < batch.size; ++lane) {
    if (!item.states(batch.first + lane).empty()) continue;
    fresh |= OnlyLane(lane);
    environment_.Seed(
        lane,
        Random(environment_.task().seed(), Stream::kEnvironment, first_environment + lane).Next(),
        item.batch() * steps_);
    episodes_[lane] = {item.batch()};
  }
  environment_.Reset(fresh);
  environment_.Observe(fresh);
  environment_.CutShort(fresh);
  for (const int lane : EachLane(FirstLanes(batch.size) & ~fresh)) {
    LaneArchive archive = LaneArchive::Loading(lane, item.states(batch.first + lane));
    Transfer(archive);
    if (!archive.ok())
      return absl::DataLossError(absl::StrCat("the state of environment ", first_environment + lane,
                                              " does not fit the task"));
  }
  std::ranges::fill(term_sums_, Lanes());
  return absl::OkStatus();
}

void Rollout::Transfer(LaneArchive& archive) {
  archive.Value(episodes_[archive.lane()]);
  environment_.Transfer(archive);
}

void Rollout::RecordInputs(const Batch& batch, int step) {
  const std::span<const Lanes> critic_frame = environment_.critic_frame();
  const size_t frame_size = compiled_->path.frame_size(), input_size = compiled_->path.input_size();
  for (int lane = 0; lane < batch.size; ++lane) {
    const size_t environment = batch.first + lane;
    CopyLane(critic_frame, lane,
             batch.segment.mutable_critic_frames()->mutable_data() +
                 (environment * (steps_ + 1) + step) * critic_frame.size());
    if (step == steps_) continue;
    const std::span<const float> fresh =
        environment_.stepper().history(lane).last(step == 0 ? input_size : frame_size);
    const size_t end =
        environment * (input_size + (steps_ - 1) * frame_size) + input_size + step * frame_size;
    std::ranges::copy(fresh, batch.segment.mutable_frames()->mutable_data() + end - fresh.size());
  }
}

void Rollout::SampleActions(const Batch& batch, int step, std::span<const float> means,
                            std::span<const float> stds) {
  environment_.random().FillNormal(Stream::kActionNoise, noise_);
  Lanes squares;
  for (const Lanes& noise : noise_) squares = squares + noise * noise;
  const size_t joints = noise_.size();
  const v1::Networks& networks = environment_.task().networks();
  const double recovery_steps = networks.recovery_s() * environment_.task().control().rate_hz();
  for (int lane = 0; lane < batch.size; ++lane) {
    const int index = (batch.first + lane) * steps_ + step;
    float* recorded = batch.segment.mutable_actions()->mutable_data() + index * joints;
    const auto least_std = static_cast<float>(
        networks.recovery_std() * (1 - environment_.StepsSinceHit(lane) / recovery_steps));
    for (size_t j = 0; j < joints; ++j) {
      const float mean = means[lane * joints + j];
      // The learner gets the same draw at the policy's own noise. That keeps the direction of this
      // step's gradient, and weighs it by the ratio of the two noises.
      recorded[j] = mean + stds[j] * noise_[j][lane];
      actions_[lane * joints + j] = mean + std::max(stds[j], least_std) * noise_[j][lane];
    }
    (*batch.segment.mutable_log_probabilities())[index] -= squares[lane] / 2;
  }
}

void Rollout::RecordStep(const Batch& batch, int step, const StepOutcome& outcome) {
  const Reward& reward = environment_.reward();
  v1::Segment& segment = batch.segment;
  if (outcome.diverged != 0 && segment.divergence().empty()) {
    segment.set_divergence(
        absl::StrCat(outcome.divergence, " in environment ",
                     batch.item.first_environment() + batch.first + *EachLane(outcome.diverged)));
  }
  Lanes counts;
  double tracking_sum = 0;
  for (int lane = 0; lane < batch.size; ++lane) {
    const int index = (batch.first + lane) * steps_ + step;
    if (HasLane(outcome.diverged, lane)) {
      segment.set_outcomes(index, v1::OUTCOME_DIVERGED);
      std::fill_n(segment.mutable_actions()->mutable_data() + index * noise_.size(), noise_.size(),
                  0.0F);
      episodes_[lane] = {batch.item.batch()};
      continue;
    }
    counts[lane] = 1;
    tracking_sum += reward.tracking()[lane];
    episodes_[lane].tracking_sum += reward.tracking()[lane];
    segment.set_rewards(index, reward.total()[lane]);
    const bool timed_out = HasLane(outcome.timed_out, lane), fell = HasLane(outcome.fell, lane);
    segment.set_outcomes(index, fell        ? v1::OUTCOME_FELL
                                : timed_out ? v1::OUTCOME_TIMED_OUT
                                            : v1::OUTCOME_RUNNING);
    if (fell || timed_out) EndEpisode(batch, lane, timed_out);
  }
  segment.set_tracking_sum(segment.tracking_sum() + tracking_sum);
  AddWeighted(reward.gait_and_terms(), counts, term_sums_);
}

void Rollout::EndEpisode(const Batch& batch, int lane, bool timed_out) {
  for (const Lanes& row :
       environment_.critic_frame().first(timed_out ? environment_.critic_frame().size() : 0))
    timeout_frames_[lane].push_back(row[lane]);
  v1::FinishedEpisode& episode = finished_[lane].emplace_back();
  episode.set_start_batch(episodes_[lane].start_batch);
  episode.set_steps(environment_.age(lane));
  episode.set_tracking_sum(episodes_[lane].tracking_sum);
  episode.set_cut_short(timed_out && environment_.IsCutShort(lane));
  episodes_[lane] = {batch.item.batch()};
}

void Rollout::Save(const Batch& batch) {
  v1::Segment& segment = batch.segment;
  for (int lane = 0; lane < batch.size; ++lane) {
    segment.mutable_timeout_critic_frames()->Add(timeout_frames_[lane].begin(),
                                                 timeout_frames_[lane].end());
    segment.mutable_episodes()->Add(finished_[lane].begin(), finished_[lane].end());
    timeout_frames_[lane].clear();
    finished_[lane].clear();
    for (int i = 0; auto* sums : {segment.mutable_gait_sums(), segment.mutable_reward_sums()}) {
      for (double& sum : *sums) sum += term_sums_[i++][lane];
    }
    LaneArchive archive = LaneArchive::Saving(lane);
    Transfer(archive);
    segment.add_next_states(archive.saved());
  }
}

}  // namespace stride
