#include "learner/ppo/batch.h"

#include <algorithm>
#include <cmath>

#include "common/base/geometry.h"
#include "common/base/numbers.h"
#include "learner/ppo/advantages.h"

namespace stride {

namespace {

using Field = const google::protobuf::RepeatedField<float>& (v1::Segment::*)() const;

Batch::Pieces PiecesOf(std::span<const v1::Segment> segments, std::initializer_list<Field> fields) {
  Batch::Pieces pieces;
  for (const Field field : fields) {
    for (const v1::Segment& segment : segments) pieces.push_back(View((segment.*field)()));
  }
  return pieces;
}

}  // namespace

Batch::Batch(const v1::Task& task, const v1::TensorSpec& shape,
             std::span<const v1::Segment> segments)
    : config_(task.ppo()),
      segments_(segments),
      length_(task.rollout().steps()),
      history_(shape.interface().history()),
      frame_size_(shape.frame_mirror().sources_size()),
      critic_size_(shape.critic_mirror().sources_size()) {
  for (const v1::Segment& segment : segments) {
    const int count = segment.rewards_size() / length_;
    for (int i = 0; i < count; ++i) {
      const auto part = [&](const auto& field) {
        return Row(View(field), i, field.size() / count);
      };
      lanes_.push_back({part(segment.frames()), part(segment.critic_frames()),
                        part(segment.log_probabilities()), part(segment.rewards()),
                        part(segment.outcomes())});
    }
  }
}

void Batch::AddMoments(v1::RunningMoments* frames, v1::RunningMoments* critic_frames) const {
  for (const Lane& lane : lanes_) {
    for (int t = 0; t < length_; ++t) {
      if (lane.outcomes[t] == v1::OUTCOME_DIVERGED) continue;
      if (frames != nullptr) Accumulate(Row(lane.frames, history_ - 1 + t, frame_size_), frames);
      if (critic_frames != nullptr) {
        Accumulate(Row(lane.critic_frames, t, critic_size_), critic_frames);
      }
    }
  }
}

Batch::Pieces Batch::Frames() const { return PiecesOf(segments_, {&v1::Segment::frames}); }

Batch::Pieces Batch::Actions() const { return PiecesOf(segments_, {&v1::Segment::actions}); }

Batch::Pieces Batch::CriticFrames() const {
  return PiecesOf(segments_, {&v1::Segment::critic_frames, &v1::Segment::timeout_critic_frames});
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
    }
    ++e;
  }
  if (config_.balance_advantages() > 0)
    BalanceAdvantages(values_, config_.balance_advantages(), advantages_);
  for (const float advantage : advantages_) {
    sum += advantage;
    square_sum += Square(advantage);
  }
  count = std::max(count, 1.0);
  const double mean = sum / count;
  const double gain = 1 / (std::sqrt(std::max(0.0, square_sum / count - mean * mean)) + 1e-8);
  for (float& advantage : advantages_) advantage = static_cast<float>((advantage - mean) * gain);
}

Batch::Sources Batch::SourcesOf(std::span<const int> order) const {
  Sources sources{std::vector<int>(steps() * history_), std::vector<int>(steps()),
                  std::vector<int>(steps())};
  for (int e = 0, i = 0; const Lane& lane : lanes_) {
    const int first_frame = e * (history_ - 1 + length_);
    // A reset fills the history with its first frame, so nothing before that is seen again.
    int oldest = 0;
    for (int t = 0; t < length_; ++t, ++i) {
      if (t > 0 && lane.outcomes[t - 1] != v1::OUTCOME_RUNNING) oldest = history_ - 1 + t;
      for (int h = 0; h < history_; ++h) {
        sources.frames[order[i] * history_ + h] = first_frame + std::max(oldest, t + h);
      }
      sources.critic_frames[order[i]] = e * (length_ + 1) + t;
      sources.actions[order[i]] = i;
    }
    ++e;
  }
  return sources;
}

std::array<std::vector<int>, 2> Batch::NeighboursOf(std::span<const int> order, int copies) const {
  std::array<std::vector<int>, 2> rows;
  rows.fill(std::vector<int>(copies * steps()));
  for (int i = 0; const Lane& lane : lanes_) {
    for (int t = 0; t < length_; ++t, ++i) {
      const bool inside = t > 0 && t + 1 < length_ && lane.outcomes[t - 1] == v1::OUTCOME_RUNNING &&
                          lane.outcomes[t] == v1::OUTCOME_RUNNING;
      for (int copy = 0; copy < copies; ++copy) {
        rows[0][copies * order[i] + copy] = copies * order[i - inside] + copy;
        rows[1][copies * order[i] + copy] = copies * order[i + inside] + copy;
      }
    }
  }
  return rows;
}

void Batch::WriteScalars(std::span<const int> order, int copies, const Scalars& out) const {
  for (int i = 0; const Lane& lane : lanes_) {
    for (int t = 0; t < length_; ++t, ++i) {
      for (int r = copies * order[i]; r < copies * (order[i] + 1); ++r) {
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
