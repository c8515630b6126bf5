#include "common/task/walk_verdict.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/task/task.h"

namespace stride {
namespace {

struct Failures {
  void AtLeast(std::string_view what, double value, double limit) {
    if (!(value >= limit)) Add(what, value, "at least", limit);
  }
  void AtMost(std::string_view what, double value, double limit) {
    if (!(value <= limit)) Add(what, value, "at most", limit);
  }
  void Add(std::string_view what, double value, std::string_view rule, double limit) {
    lines.push_back(absl::StrFormat("%s is %.3f, and must be %s %g", what, value, rule, limit));
  }

  std::vector<std::string> lines;
};

double Ratio(double sum, double count) { return count > 0 ? sum / count : 0; }

// Of the episodes in this mode, or with an empty name of all.
v1::PlanSummary SummarizePlans(std::span<const v1::EpisodeMeasures> episodes,
                               const std::string& mode) {
  double count = 0, successes = 0, landings = 0, error_m = 0;
  for (const v1::EpisodeMeasures& episode : episodes) {
    if (!mode.empty() && episode.plan().mode() != mode) continue;
    ++count;
    successes += episode.plan().success();
    landings += episode.plan().landings();
    error_m += episode.plan().landing_error_sum_m();
  }
  v1::PlanSummary summary;
  summary.set_success(Ratio(successes, count));
  if (landings > 0) summary.set_landing_error_m(error_m / landings);
  return summary;
}

std::vector<std::string> TrialFailures(const v1::Trial& trial, const v1::TestSummary& summary) {
  Failures failures;
  failures.AtLeast("upright", summary.upright(), trial.min_upright());
  failures.AtMost("speed_error_m_s", summary.speed_error_m_s(), trial.max_speed_error_m_s());
  failures.AtMost("yaw_rate_error_rad_s", summary.yaw_rate_error_rad_s(),
                  trial.max_yaw_rate_error_rad_s());
  failures.AtMost("single_support", summary.single_support(), trial.max_single_support());
  return failures.lines;
}

double ScoreOf(const v1::TestSummary& walk) {
  if (!walk.has_plans())
    return walk.upright() - walk.speed_error_m_s() - walk.yaw_rate_error_rad_s();
  // To fall before the first footstep is worse than to miss it.
  constexpr double kNoLandingM = 10;
  const v1::PlanSummary& plans = walk.plans();
  return plans.success() - (plans.has_landing_error_m() ? plans.landing_error_m() : kNoLandingM);
}

}  // namespace

v1::TestSlice WholeTest(const v1::Conditions& conditions, uint64_t seed, int episodes,
                        double length_s) {
  v1::TestSlice test;
  *test.mutable_conditions() = conditions;
  test.set_seed(seed);
  test.set_episodes(episodes);
  test.set_count(episodes);
  test.set_length_s(length_s);
  return test;
}

v1::TestSlice WalkTestOf(const v1::Task& task, const v1::Conditions& conditions, uint64_t seed,
                         int episodes) {
  if (!HasFootsteps(task)) return WholeTest(conditions, seed, episodes);
  const v1::Footsteps& footsteps = task.commands().footsteps();
  const int modes = conditions.has_mode() ? 1 : static_cast<int>(ModesOf(footsteps).size());
  return WholeTest(conditions, seed, episodes * modes, PlanTimeLimitS(task, footsteps.steps()));
}

v1::TestSlice ScreenOf(const v1::Task& task, uint64_t seed) {
  return HasFootsteps(task) ? WalkTestOf(task, {}, seed, 1) : WholeTest({}, seed, 4, 6);
}

double PlanTimeLimitS(const v1::Task& task, int footsteps) {
  constexpr int kSpareSteps = 3;
  const bool waits = task.commands().footsteps().advance() == v1::ADVANCE_ON_ARRIVAL;
  return PlanDurationS(task, footsteps + kSpareSteps) * (waits ? 2 : 1);
}

std::vector<v1::TestSlice> Slices(const v1::TestSlice& test, int episodes_each) {
  std::vector<v1::TestSlice> slices;
  for (int first = 0; first < test.episodes(); first += episodes_each) {
    slices.push_back(test);
    slices.back().set_first(first);
    slices.back().set_count(std::min(episodes_each, test.episodes() - first));
  }
  return slices;
}

v1::TestSummary Summarize(std::span<const v1::EpisodeMeasures> episodes) {
  using Measures = v1::EpisodeMeasures;
  const auto sum = [&](auto measure) {
    double total = 0;
    for (const Measures& episode : episodes) total += (episode.*measure)();
    return total;
  };
  std::vector<float> clearances_m;
  for (const Measures& episode : episodes) {
    clearances_m.insert(clearances_m.end(), episode.swing_clearances_m().begin(),
                        episode.swing_clearances_m().end());
  }
  std::ranges::sort(clearances_m);
  const double count = episodes.size(), swings = clearances_m.size();
  v1::TestSummary summary;
  summary.set_episodes(episodes.size());
  summary.set_upright(Ratio(sum(&Measures::upright), count));
  summary.set_speed_error_m_s(Ratio(sum(&Measures::speed_error_m_s), count));
  summary.set_yaw_rate_error_rad_s(Ratio(sum(&Measures::yaw_rate_error_rad_s), count));
  summary.set_single_support(Ratio(sum(&Measures::single_support_s), sum(&Measures::scored_s)));
  summary.set_alternation(Ratio(swings - sum(&Measures::repeated_swings), swings));
  summary.set_clearance_m(clearances_m.empty() ? 0 : clearances_m[clearances_m.size() / 2]);
  if (const double carried_j = sum(&Measures::weight_times_distance_j); carried_j > 0)
    summary.set_cost_of_transport(sum(&Measures::work_j) / carried_j);
  for (const Measures& episode : episodes) {
    const std::string& mode = episode.plan().mode();
    if (episode.has_plan() && !summary.modes().contains(mode))
      (*summary.mutable_modes())[mode] = SummarizePlans(episodes, mode);
  }
  if (!summary.modes().empty()) *summary.mutable_plans() = SummarizePlans(episodes, "");
  return summary;
}

std::vector<std::string> WalkFailures(const v1::TestSummary& summary) {
  Failures failures;
  for (const std::string& name : SortedKeys(summary.modes())) {
    const v1::PlanSummary& mode = summary.modes().at(name);
    failures.AtLeast(name + " success", mode.success(), 0.95);
    failures.AtMost(name + " landing_error_m", mode.landing_error_m(), 0.03);
  }
  if (summary.has_plans()) return failures.lines;
  failures.AtLeast("upright", summary.upright(), 0.95);
  failures.AtMost("speed_error_m_s", summary.speed_error_m_s(), 0.05);
  failures.AtMost("yaw_rate_error_rad_s", summary.yaw_rate_error_rad_s(), 0.05);
  failures.AtLeast("single_support", summary.single_support(), 0.5);
  failures.AtLeast("alternation", summary.alternation(), 0.9);
  failures.AtLeast("clearance_m", summary.clearance_m(), 0.025);
  return failures.lines;
}

v1::Verdict Judge(const v1::Evaluation& evaluation, std::span<const v1::TestSummary> summaries) {
  const v1::TestSummary& walk = summaries[0];
  v1::Verdict verdict;
  *verdict.mutable_walk_test() = walk;
  for (const std::string& failure : WalkFailures(walk)) verdict.add_failures(failure);
  verdict.set_walks(verdict.failures().empty());
  double score = ScoreOf(walk);
  const std::vector<std::string> names = SortedKeys(evaluation.trials());
  for (size_t i = 1; i < summaries.size(); ++i) {
    const std::string& name = names[i - 1];
    (*verdict.mutable_trials())[name] = summaries[i];
    for (const std::string& failure : TrialFailures(evaluation.trials().at(name), summaries[i])) {
      verdict.add_failures(absl::StrCat(name, ": ", failure));
    }
    score += summaries[i].upright();
  }
  verdict.set_passes(verdict.failures().empty() && summaries.size() == names.size() + 1);
  verdict.set_score(score);
  return verdict;
}

std::vector<v1::TestSlice> TestsOf(const v1::Task& task, uint64_t seed, int episodes) {
  const auto& trials = task.evaluation().trials();
  std::vector<v1::TestSlice> tests = {WalkTestOf(task, {}, seed, episodes)};
  for (const std::string& name : SortedKeys(trials)) {
    tests.push_back(WalkTestOf(task, trials.at(name).conditions(), seed, episodes));
  }
  return tests;
}

bool IsBetter(const v1::Verdict& a, const v1::Verdict& b) {
  return std::tuple(a.passes(), a.walks(), a.score()) >
         std::tuple(b.passes(), b.walks(), b.score());
}

}  // namespace stride
