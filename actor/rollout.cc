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
      critic_size_(FrameSize(compiled_->critic_inputs)) {}

absl::Status Rollout::Run(const v1::RolloutItem& item, const Network& network, v1::Segment* segment,
                          v1::WorkCost* cost) {
  ABSL_RETURN_IF_ERROR(Load(item, segment));
  const int lanes = item.states_size();
  const double physics_before_s = environment_.simulation().simulator().physics_s();
  float log_std_sum = 0;
  for (const float std : network.action_std()) log_std_sum += std::log(std);
  std::ranges::fill(*segment->mutable_log_probabilities(), -log_std_sum);
  for (int step = 0; step <= steps_; ++step) {
    for (int lane = 0; lane < lanes; ++lane) RecordInputs(lane, step, segment);
    if (step == steps_) break;
    const double start_s = SteadySeconds();
    const std::span<const float> means = network.Run(inputs_, &scratch_);
    cost->set_inference_s(cost->inference_s() + SteadySeconds() - start_s);
    for (int lane = 0; lane < lanes; ++lane) {
      Step(item, lane, step, Row(means, lane, compiled_->path.joints()), network.action_std(),
           segment);
    }
  }
  for (Lane& lane : std::span(lanes_).first(lanes)) {
    segment->mutable_timeout_critic_frames()->Add(lane.timeout_frames.begin(),
                                                  lane.timeout_frames.end());
    segment->mutable_episodes()->Add(lane.episodes.begin(), lane.episodes.end());
    segment->add_next_states(lane.state.SerializeAsString());
  }
  cost->set_physics_s(cost->physics_s() + environment_.simulation().simulator().physics_s() -
                      physics_before_s);
  return absl::OkStatus();
}

absl::Status Rollout::Load(const v1::RolloutItem& item, v1::Segment* segment) {
  const size_t lanes = item.states_size();
  environment_.SetLevels(item.levels());
  lanes_.resize(std::max(lanes_.size(), lanes));
  for (int i = 0; i < item.states_size(); ++i) {
    Lane& lane = lanes_[i];
    lane.timeout_frames.clear();
    lane.episodes.clear();
    if (item.states(i).empty()) {
      environment_.Start(item.first_environment() + i, item.batch(), &lane.state);
    } else if (!lane.state.ParseFromString(item.states(i)) || !environment_.Fits(lane.state)) {
      return absl::DataLossError(absl::StrCat(
          "the state of environment ", item.first_environment() + i, " does not fit the task"));
    }
  }
  const ControlPath& path = compiled_->path;
  inputs_.resize(lanes * path.input_size());
  segment->Clear();
  Sized(segment->mutable_frames(), lanes * (path.input_size() + (steps_ - 1) * path.frame_size()));
  Sized(segment->mutable_critic_frames(), lanes * (steps_ + 1) * critic_size_);
  Sized(segment->mutable_actions(), lanes * steps_ * path.joints());
  Sized(segment->mutable_log_probabilities(), lanes * steps_);
  Sized(segment->mutable_rewards(), lanes * steps_);
  Sized(segment->mutable_outcomes(), lanes * steps_);
  Sized(segment->mutable_reward_sums(), compiled_->shape.reward_names_size());
  return absl::OkStatus();
}

void Rollout::RecordInputs(int lane, int step, v1::Segment* segment) {
  const v1::EnvironmentState& state = lanes_[lane].state;
  std::ranges::copy(View(state.critic_frame()), segment->mutable_critic_frames()->mutable_data() +
                                                    (lane * (steps_ + 1) + step) * critic_size_);
  if (step == steps_) return;
  const std::span<const float> history = View(state.memory().history());
  const size_t frame_size = compiled_->path.frame_size();
  std::ranges::copy(history, Row(std::span(inputs_), lane, history.size()).begin());
  const std::span<const float> fresh = step == 0 ? history : history.last(frame_size);
  const size_t lane_size = history.size() + (steps_ - 1) * frame_size;
  const size_t end = lane * lane_size + history.size() + step * frame_size;
  std::ranges::copy(fresh, segment->mutable_frames()->mutable_data() + end - fresh.size());
}

void Rollout::Step(const v1::RolloutItem& item, int lane_index, int step,
                   std::span<const float> mean, std::span<const float> std, v1::Segment* segment) {
  Lane& lane = lanes_[lane_index];
  v1::EnvironmentState& state = lane.state;
  const int index = lane_index * steps_ + step;
  const std::span action(segment->mutable_actions()->mutable_data() + index * mean.size(),
                         mean.size());
  Random random(state.random());
  random.FillNormal(action);
  state.set_random(random.state());
  float& log_probability = segment->mutable_log_probabilities()->at(index);
  for (size_t j = 0; j < action.size(); ++j) {
    log_probability -= action[j] * action[j] / 2;
    action[j] = mean[j] + std[j] * action[j];
  }

  const StepResult result = environment_.Step(
      action, Sized(segment->mutable_reward_sums(), segment->reward_sums_size()), &state);
  segment->set_rewards(index, static_cast<float>(result.reward));
  segment->set_outcomes(index, result.outcome);
  segment->set_tracking_sum(segment->tracking_sum() + result.tracking);
  if (result.outcome == v1::OUTCOME_RUNNING) return;
  if (result.outcome == v1::OUTCOME_DIVERGED) {
    std::ranges::fill(action, 0.0F);
    if (segment->divergence().empty()) {
      segment->set_divergence(absl::StrCat(result.divergence, " in environment ",
                                           item.first_environment() + lane_index));
    }
  } else {
    const bool timed_out = result.outcome == v1::OUTCOME_TIMED_OUT;
    if (timed_out) std::ranges::copy(state.critic_frame(), std::back_inserter(lane.timeout_frames));
    const v1::Task& task = environment_.task();
    v1::FinishedEpisode& episode = lane.episodes.emplace_back();
    episode.set_start_batch(state.start_batch());
    episode.set_steps(state.age_steps());
    episode.set_tracking_sum(state.tracking_sum());
    episode.set_cut_short(timed_out &&
                          state.limit_steps() < ControlSteps(task, task.episode().length_s()));
  }
  environment_.Reset(item.batch(), &state);
}

}  // namespace stride
