#include "learner/run/update_report.h"

#include <cmath>

#include "common/task/task.h"

namespace stride {

UpdateReport UpdateReport::Of(const v1::Task& task, const v1::TensorSpec& shape,
                              std::span<const v1::Segment> segments, const v1::Levels& levels) {
  UpdateReport report;
  report.batch_steps = BatchSteps(task);
  const double rate_hz = task.control().rate_hz(), steps = report.batch_steps;
  for (const std::string& name : shape.reward_names()) report.reward_terms.push_back({name, 0});
  for (const v1::Segment& segment : segments) {
    for (const float reward : segment.rewards()) report.reward += reward * rate_hz / steps;
    for (int i = 0; i < segment.reward_sums_size(); ++i) {
      report.reward_terms[i].value += segment.reward_sums(i) * rate_hz / steps;
    }
    for (int i = 0; i < segment.gait_sums_size(); ++i) report.gait[i] += segment.gait_sums(i);
    report.tracking += segment.tracking_sum() / steps;
    report.falls += std::ranges::count(segment.outcomes(), v1::OUTCOME_FELL);
    report.diverged_steps += std::ranges::count(segment.outcomes(), v1::OUTCOME_DIVERGED);
    if (report.divergence.empty()) report.divergence = segment.divergence();
    for (const v1::FinishedEpisode& episode : segment.episodes()) {
      if (episode.cut_short()) continue;
      ++report.episodes;
      report.episode_length_s += episode.steps() / rate_hz;
    }
  }
  report.episode_length_s = report.episodes > 0 ? report.episode_length_s / report.episodes : NAN;
  for (const std::string& name : SortedKeys(levels.stages())) {
    report.levels.push_back({name, CurriculumValue(task, name, levels.stages().at(name))});
  }
  return report;
}

std::vector<NamedValue> UpdateReport::Columns() const {
  const auto real = [](auto count) { return static_cast<double>(count); };
  std::vector<NamedValue> columns = {{"update", real(updates)},
                                     {"steps", real(steps)},
                                     {"elapsed_s", elapsed_s},
                                     {"reward", reward},
                                     {"tracking", tracking},
                                     {"episode_length_s", episode_length_s},
                                     {"episodes", real(episodes)},
                                     {"falls", real(falls)},
                                     {"diverged_steps", real(diverged_steps)},
                                     {"policy_loss", stats.policy_loss},
                                     {"value_loss", stats.value_loss},
                                     {"kl", stats.kl},
                                     {"learning_rate", stats.learning_rate},
                                     {"action_std", stats.action_std},
                                     {"wait_s", wait_s},
                                     {"learn_s", learn_s},
                                     {"actor_cpu_s", cost.cpu_s()}};
  for (const auto& [name, value] : levels) columns.push_back({"level/" + name, value});
  for (const auto& [name, value] : reward_terms) columns.push_back({"reward/" + name, value});
  return columns;
}

}  // namespace stride
