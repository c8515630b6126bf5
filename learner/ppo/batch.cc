#include "learner/ppo/batch.h"

#include <algorithm>
#include <cmath>

#include "common/base/geometry.h"
#include "common/base/numbers.h"
#include "learner/ppo/advantages.h"

namespace stride {

Batch::Batch(const v1::Task& task, const v1::TensorSpec& shape,
             std::span<const v1::Segment> segments)
    : config_(task.ppo()),
      shape_(shape),
      segments_(segments),
      length_(task.rollout().steps()),
      frame_size_(shape.frame_mirror().sources_size()),
      input_size_(frame_size_ * shape.interface().history()),
      critic_size_(shape.critic_mirror().sources_size()),
      joints_(shape.action_mirror().sources_size()) {
  for (const v1::Segment& segment : segments) {
    const int count = segment.rewards_size() / length_;
    for (int i = 0; i < count; ++i) {
      const auto part = [&](const auto& field) {
        return Row(View(field), i, field.size() / count);
      };
      lanes_.push_back({part(segment.frames()), part(segment.critic_frames()),
                        part(segment.actions()), part(segment.log_probabilities()),
                        part(segment.rewards()), part(segment.outcomes())});
    }
  }
}

void Batch::AddMoments(v1::RunningMoments* frames, v1::RunningMoments* critic_frames) const {
  const int history = shape_.interface().history();
  for (const Lane& lane : lanes_) {
    for (int t = 0; t < length_; ++t) {
      if (lane.outcomes[t] == v1::OUTCOME_DIVERGED) continue;
      if (frames != nullptr) Accumulate(Row(lane.frames, history - 1 + t, frame_size_), frames);
      if (critic_frames != nullptr) {
        Accumulate(Row(lane.critic_frames, t, critic_size_), critic_frames);
      }
    }
  }
}

int Batch::ValueCount() const {
  int count = static_cast<int>(lanes_.size()) * (length_ + 1);
  for (const v1::Segment& segment : segments_) {
    count += segment.timeout_critic_frames_size() / critic_size_;
  }
  return count;
}

void Batch::WriteValueInputs(const Normalizer& normalizer, std::span<float> inputs) const {
  const auto write = [&](std::span<const float> frames) {
    normalizer.Apply(frames, inputs);
    inputs = inputs.subspan(frames.size());
  };
  for (const v1::Segment& segment : segments_) write(View(segment.critic_frames()));
  for (const v1::Segment& segment : segments_) write(View(segment.timeout_critic_frames()));
}

void Batch::SetValues(std::span<const float> values) {
  std::span<const float> timeout_values = values.subspan(lanes_.size() * (length_ + 1));
  for (std::vector<float>* array : {&values_, &advantages_, &returns_}) array->resize(steps());
  double count = 0, sum = 0, square_sum = 0;
  for (int e = 0; const Lane& lane : lanes_) {
    const std::span<const float> lane_values = Row(values, e, length_ + 1);
    EstimateAdvantages({lane.rewards, lane.outcomes, lane_values}, config_.gamma(),
                       config_.lambda(), &timeout_values, Row(std::span(advantages_), e, length_));
    for (int t = 0, i = e * length_; t < length_; ++t, ++i) {
      values_[i] = lane_values[t];
      returns_[i] = values_[i] + advantages_[i];
      count += lane.outcomes[t] != v1::OUTCOME_DIVERGED;
      sum += advantages_[i];
      square_sum += Square(advantages_[i]);
    }
    ++e;
  }
  count = std::max(count, 1.0);
  const double mean = sum / count;
  const double gain = 1 / (std::sqrt(std::max(0.0, square_sum / count - mean * mean)) + 1e-8);
  for (float& advantage : advantages_) advantage = static_cast<float>((advantage - mean) * gain);
}

void Batch::WriteSamples(const Normalizer& normalizer, const Normalizer& critic_normalizer,
                         std::span<const int> rows, bool doubled, const Samples& out) const {
  std::vector<float> history(input_size_), mirrored(std::max(input_size_, critic_size_));
  for (int i = 0; const Lane& lane : lanes_) {
    for (int t = 0; t < length_; ++t, ++i) {
      const std::span<const float> window = lane.frames.subspan(t * frame_size_, input_size_);
      const std::span<const float> frame = window.last(frame_size_);
      if (t == 0) {
        std::ranges::copy(window, history.begin());
      } else if (lane.outcomes[t - 1] == v1::OUTCOME_RUNNING) {
        std::ranges::copy(frame, std::shift_left(history.begin(), history.end(), frame_size_));
      } else {  // A reset fills the history with its first frame.
        for (auto slot = history.begin(); slot != history.end();) {
          slot = std::ranges::copy(frame, slot).out;
        }
      }
      const std::span<const float> critic_frame = Row(lane.critic_frames, t, critic_size_);
      const std::span<const float> action = Row(lane.actions, t, joints_);
      const int row = doubled ? 2 * rows[i] : rows[i];
      normalizer.Apply(history, Row(out.inputs, row, input_size_));
      critic_normalizer.Apply(critic_frame, Row(out.critic_inputs, row, critic_size_));
      std::ranges::copy(action, Row(out.actions, row, joints_).begin());
      if (doubled) {
        MirrorFrames(shape_.frame_mirror(), history, mirrored);
        normalizer.Apply(std::span(mirrored).first(input_size_),
                         Row(out.inputs, row + 1, input_size_));
        MirrorFrames(shape_.critic_mirror(), critic_frame, mirrored);
        critic_normalizer.Apply(std::span(mirrored).first(critic_size_),
                                Row(out.critic_inputs, row + 1, critic_size_));
        MirrorFrames(shape_.action_mirror(), action, Row(out.actions, row + 1, joints_));
      }
      for (int r = row; r <= row + doubled; ++r) {
        out.log_probabilities[r] = lane.log_probabilities[t];
        out.advantages[r] = advantages_[i];
        out.returns[r] = returns_[i];
        out.values[r] = values_[i];
        out.valid[r] = lane.outcomes[t] != v1::OUTCOME_DIVERGED;
      }
    }
  }
}

}  // namespace stride
