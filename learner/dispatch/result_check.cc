#include "learner/dispatch/result_check.h"

#include <algorithm>
#include <cmath>

#include "common/base/numbers.h"
#include "common/task/command_bands.h"
#include "common/task/task.h"

namespace stride {

namespace {

constexpr size_t kMaxStateBytes = 1 << 20, kMaxTextBytes = 10000;
constexpr float kLargestSum = 1e15F;

absl::Status CheckArray(std::string_view name, const auto& values, int64_t size,
                        float limit = kLargestValue) {
  if (values.size() != size) return Invalid(name, " has ", values.size(), " values, not ", size);
  if (!AllWithin(View(values), limit)) return Invalid(name, " has a value that is huge or NaN");
  return absl::OkStatus();
}

absl::Status CheckSegment(const v1::Task& task, const v1::TensorSpec& shape, int64_t lanes,
                          const v1::Segment& segment) {
  const int64_t length = task.rollout().steps(), steps = lanes * length;
  const int frame = shape.frame_mirror().sources_size(),
            critic = shape.critic_mirror().sources_size();
  const auto count = [&](v1::Outcome kind) { return std::ranges::count(segment.outcomes(), kind); };
  const int64_t timeouts = count(v1::OUTCOME_TIMED_OUT), ends = timeouts + count(v1::OUTCOME_FELL);
  if (segment.outcomes_size() != steps ||
      ends + count(v1::OUTCOME_RUNNING) + count(v1::OUTCOME_DIVERGED) != steps) {
    return Invalid("outcomes is not ", steps, " known outcomes");
  }
  for (const absl::Status& status :
       {CheckArray("frames", segment.frames(),
                   lanes * (shape.interface().history() - 1 + length) * frame),
        CheckArray("critic_frames", segment.critic_frames(), lanes * (length + 1) * critic),
        CheckArray("timeout_critic_frames", segment.timeout_critic_frames(), timeouts * critic),
        CheckArray("actions", segment.actions(), steps * shape.action_mirror().sources_size()),
        CheckArray("log_probabilities", segment.log_probabilities(), steps),
        CheckArray("rewards", segment.rewards(), steps),
        CheckArray("gait_sums", segment.gait_sums(), GaitSum::kCount, kLargestSum),
        CheckArray("reward_sums", segment.reward_sums(), shape.reward_names_size(), kLargestSum)}) {
    ABSL_RETURN_IF_ERROR(status);
  }
  const auto plausible = [](const v1::FinishedEpisode& episode) {
    return episode.tracking_sum() >= 0 && episode.tracking_sum() <= episode.steps();
  };
  if (segment.episodes_size() != ends || !std::ranges::all_of(segment.episodes(), plausible) ||
      !(segment.tracking_sum() >= 0 && segment.tracking_sum() <= steps)) {
    return Invalid("episodes do not match the outcomes");
  }
  if (segment.next_states_size() != lanes || segment.divergence().size() > kMaxTextBytes ||
      std::ranges::any_of(segment.next_states(), [](const std::string& state) {
        return state.empty() || state.size() > kMaxStateBytes;
      })) {
    return Invalid("next_states is not ", lanes, " states");
  }
  return absl::OkStatus();
}

// Of every real number in it.
bool IsFinite(const google::protobuf::Message& message) {
  using Field = google::protobuf::FieldDescriptor;
  const auto* access = message.GetReflection();
  std::vector<const Field*> fields;
  access->ListFields(message, &fields);
  return std::ranges::all_of(fields, [&](const Field* field) {
    if (field->cpp_type() == Field::CPPTYPE_MESSAGE)
      return IsFinite(access->GetMessage(message, field));
    if (field->cpp_type() == Field::CPPTYPE_FLOAT)
      return AllSane(access->GetRepeatedFieldRef<float>(message, field));
    return field->cpp_type() != Field::CPPTYPE_DOUBLE ||
           std::abs(access->GetDouble(message, field)) <= kLargestSum;
  });
}

absl::Status CheckTest(const v1::TestSlice& slice, const v1::TestResult& result) {
  const auto finite = [&](const v1::EpisodeMeasures& episode) {
    return IsFinite(episode) &&
           (episode.has_plan() || std::ranges::count(kBands, episode.band()) > 0);
  };
  if (result.episodes_size() == slice.count() && std::ranges::all_of(result.episodes(), finite)) {
    return absl::OkStatus();
  }
  return Invalid("the test result is not ", slice.count(), " episodes of finite measures");
}

}  // namespace

absl::Status CheckResult(const v1::Task& task, const v1::TensorSpec& shape,
                         const v1::WorkItem& item, const v1::WorkResult& result) {
  if (result.weights_version() != item.weights_version()) {
    return Invalid("made with weights ", result.weights_version(), ", not ",
                   item.weights_version());
  }
  const v1::WorkCost& cost = result.cost();
  if (!AllSane(
          std::array{cost.cpu_s(), cost.physics_s(), cost.inference_s(), cost.process_cpu_s()})) {
    return Invalid("cost is not finite");
  }
  if (result.has_error() && result.error().size() <= kMaxTextBytes) return absl::OkStatus();
  if (item.has_test()) return CheckTest(item.test(), result.test());
  return CheckSegment(task, shape, item.rollout().states_size(), result.segment());
}

size_t MaxMessageBytes(const v1::Task& task, const v1::TensorSpec& shape) {
  const size_t step_floats = shape.frame_mirror().sources_size() +
                             2 * shape.critic_mirror().sources_size() +
                             shape.action_mirror().sources_size() + 16;
  const size_t lane_bytes =
      sizeof(float) * step_floats * (task.rollout().steps() + shape.interface().history()) +
      kMaxStateBytes;
  return std::min<size_t>(task.rollout().shard_size() * lane_bytes + (1 << 20), INT32_MAX);
}

}  // namespace stride
