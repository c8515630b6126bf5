#include "learner/run/gait_watch.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace stride {

namespace {

// Any robot passes through these gaits as it learns, so one counts after a twentieth of the run.
constexpr int kWindowsToSettle = 3;
constexpr double kLeastWindowSteps = 150000, kWindowShare = 0.05 / kWindowsToSettle;
// A robot that falls more often than this has not settled into anything.
constexpr double kLeastUprightS = 5;
// Of the commanded speed; and the higher foot's mean height, of the base's.
constexpr double kLeastTravel = 0.3, kLeastLift = 0.008;

}  // namespace

GaitWatch::GaitWatch(const v1::Task& task)
    : window_steps_(std::max(kLeastWindowSteps, kWindowShare * static_cast<double>(task.steps()))),
      rate_hz_(task.control().rate_hz()) {}

std::string GaitWatch::Add(const UpdateReport& report) {
  window_.batch_steps += report.batch_steps;
  window_.falls += report.falls;
  std::ranges::transform(window_.gait, report.gait, window_.gait.begin(), std::plus());
  window_.reward_terms.resize(report.reward_terms.size());
  for (int i = 0; const auto& [name, value] : report.reward_terms) {
    NamedValue& sum = window_.reward_terms[i++];
    sum = {name, sum.value + value * static_cast<double>(report.batch_steps)};
  }
  if (static_cast<double>(window_.batch_steps) < window_steps_) return "";
  const std::string_view gait = Name();
  windows_alike_ = std::exchange(gait_, gait) == gait ? windows_alike_ + 1 : 1;
  std::string text = gait.empty() || windows_alike_ != kWindowsToSettle ? "" : Explain(gait);
  window_ = {};
  return text;
}

std::string_view GaitWatch::Name() const {
  const auto& sums = window_.gait;
  if (sums[GaitSum::kAsked] == 0 ||
      window_.falls * kLeastUprightS * rate_hz_ > static_cast<double>(window_.batch_steps))
    return "";
  const bool travels = sums[GaitSum::kTravel] >= kLeastTravel * sums[GaitSum::kAsked];
  if (sums[GaitSum::kLift] >= kLeastLift * sums[GaitSum::kMoving])
    return travels ? "" : "marching on the spot";
  return travels ? "shuffling" : "standing still";
}

std::string GaitWatch::Explain(std::string_view gait) const {
  std::vector<NamedValue> terms = window_.reward_terms;
  std::ranges::sort(terms, std::greater(), &NamedValue::value);
  const auto foremost = [&](double sign) {
    std::vector<std::string> words;
    for (const auto& [name, sum] : terms) {
      if (sign * sum > 0 && words.size() < 3)
        words.push_back(
            absl::StrFormat("%s %.3g", name, sum / static_cast<double>(window_.batch_steps)));
    }
    return words.empty() ? "none" : absl::StrJoin(words, ", ");
  };
  const std::string paying = foremost(1);
  std::ranges::reverse(terms);
  const auto& sums = window_.gait;
  return absl::StrFormat(
      "the robot has settled into %s: it makes %.0f%% of the commanded speed, and its higher foot "
      "is up by %.1f%% of its height on average. "
      "Each second, these terms pay most: %s; and these cost most: %s",
      gait, 100 * sums[GaitSum::kTravel] / sums[GaitSum::kAsked],
      100 * sums[GaitSum::kLift] / sums[GaitSum::kMoving], paying, foremost(-1));
}

}  // namespace stride
