#include "common/task/walk_verdict.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "absl/strings/str_format.h"
#include "common/task/command_bands.h"
#include "common/task/task.h"

namespace stride {

namespace {

// From the worst to the best.
enum class Gait {
  kFalling,
  kShaking,
  kHopping,
  kStill,
  kMarching,
  kDragging,
  kSliding,
  kLimping,
  kStraying,
  kWalking,
  kStanding
};
constexpr std::string_view kGaitNames[] = {"falling",  "shaking",  "hopping", "standing",
                                           "marching", "dragging", "sliding", "limping",
                                           "straying", "walking",  "standing"};

constexpr double kLeastUpright = 0.95, kMostStandingSupport = 0.1;

// The rules that one band, mode or trial breaks. `gait` is named after the first.
class Rules {
 public:
  Rules(std::string_view subject, v1::Verdict* verdict) : subject_(subject), verdict_(verdict) {}

  // A unit of "%" takes a fraction.
  void AtLeast(Gait gait, std::string_view what, double value, double limit,
               std::string_view unit) {
    if (!(value >= limit)) Fail(gait, what, value, "at least", limit, unit);
  }
  void AtMost(Gait gait, std::string_view what, double value, double limit, std::string_view unit) {
    if (!(value <= limit)) Fail(gait, what, value, "at most", limit, unit);
  }
  void Upright(const v1::TestSummary& summary, double limit) {
    AtLeast(Gait::kFalling, "the share that stays upright", summary.upright(), limit, "%");
  }
  void Tracking(const v1::TestSummary& summary, double limit_m_s, double limit_rad_s) {
    AtMost(Gait::kStraying, "the speed error", summary.speed_error_m_s(), limit_m_s, "m/s");
    AtMost(Gait::kStraying, "the yaw-rate error", summary.yaw_rate_error_rad_s(), limit_rad_s,
           "rad/s");
  }
  void Jitter(const v1::TestSummary& summary) {
    AtMost(Gait::kShaking, "the jitter", summary.jitter_nm(), summary.jitter_limit_nm(), "N m");
  }
  void Success(const v1::PlanSummary& plans, double limit) {
    AtLeast(Gait::kStraying, "the plans' success", plans.success(), limit, "%");
  }

  std::optional<Gait> gait() const { return gait_; }

 private:
  void Fail(Gait gait, std::string_view what, double value, std::string_view rule, double limit,
            std::string_view unit) {
    const auto shown = [&](double number) {
      return unit == "%" ? absl::StrFormat("%.3g%%", 100 * number)
                         : absl::StrFormat("%.3g %s", number, unit);
    };
    verdict_->add_failures(absl::StrFormat("%s: %s is %s, and must be %s %s", subject_, what,
                                           shown(value), rule, shown(limit)));
    gait_ = gait_.value_or(gait);
  }

  std::string_view subject_;
  v1::Verdict* verdict_;
  std::optional<Gait> gait_;
};

double SpeedToleranceMPerS(const v1::Velocity& command) {
  return std::max(0.05, 0.1 * std::hypot(command.vx_m_s(), command.vy_m_s()));
}

void JudgeStepping(const v1::TestSummary& band, Rules* rules) {
  const bool hops = band.flight_fraction() > 0.15;
  const bool still =
      band.single_support() < kMostStandingSupport &&
      std::hypot(band.achieved_velocity().vx_m_s(), band.achieved_velocity().vy_m_s()) < 0.02 &&
      std::abs(band.achieved_velocity().yaw_rate_rad_s()) < 0.05;
  rules->AtLeast(hops    ? Gait::kHopping
                 : still ? Gait::kStill
                         : Gait::kDragging,
                 "the time on one foot", band.single_support(), 0.5, "%");
  if (!band.has_clearance_m()) return;
  rules->AtLeast(Gait::kDragging, "the swing clearance", band.clearance_m(), 0.025, "m");
  rules->AtLeast(hops ? Gait::kHopping : Gait::kLimping, "the feet's alternation",
                 band.alternation(), 0.9, "%");
  rules->AtMost(Gait::kLimping, "the asymmetry", band.asymmetry(), 0.15, "%");
}

Gait JudgeBand(std::string_view name, const v1::TestSummary& band, v1::Verdict* verdict) {
  Rules rules(name, verdict);
  rules.Upright(band, kLeastUpright);
  if (!band.has_single_support()) return Gait::kFalling;
  rules.Jitter(band);
  const bool stands = name == "standing";
  if (stands) {
    rules.AtMost(Gait::kMarching, "the time with a foot up",
                 band.single_support() + band.flight_fraction(), kMostStandingSupport, "%");
  } else {
    JudgeStepping(band, &rules);
  }
  const double tolerance_m_s = SpeedToleranceMPerS(band.commanded_velocity());
  rules.AtMost(Gait::kSliding, "the feet's slip", band.slip_m_s(), tolerance_m_s, "m/s");
  rules.Tracking(band, tolerance_m_s,
                 std::max(0.05, 0.2 * std::abs(band.commanded_velocity().yaw_rate_rad_s())));
  return rules.gait().value_or(stands ? Gait::kStanding : Gait::kWalking);
}

Gait JudgeBands(const v1::TestSummary& walk, v1::Verdict* verdict) {
  Gait worst = Gait::kStanding;
  for (const std::string_view name : kBands) {
    if (!walk.bands().contains(name)) continue;
    const Gait gait = JudgeBand(name, walk.bands().at(name), verdict);
    (*verdict->mutable_band_gaits())[name] = kGaitNames[static_cast<int>(gait)];
    worst = std::min(worst, gait);
  }
  return worst;
}

Gait JudgePlans(const v1::TestSummary& walk, v1::Verdict* verdict) {
  Rules whole("all plans", verdict);
  whole.Upright(walk, kLeastUpright);
  whole.Jitter(walk);
  whole.AtMost(Gait::kSliding, "the feet's slip", walk.slip_m_s(), SpeedToleranceMPerS({}), "m/s");
  Gait worst = whole.gait().value_or(Gait::kWalking);
  for (const std::string& name : SortedKeys(walk.modes())) {
    Rules rules(name, verdict);
    rules.Success(walk.modes().at(name), kLeastUpright);
    rules.AtMost(Gait::kStraying, "the landing error", walk.modes().at(name).landing_error_m(),
                 0.03, "m");
    worst = std::min(worst, rules.gait().value_or(Gait::kWalking));
  }
  return worst;
}

void JudgeTrial(const std::string& name, const v1::Trial& trial, const v1::TestSummary& summary,
                v1::Verdict* verdict) {
  const std::string subject = "trial " + name;
  Rules rules(subject, verdict);
  rules.Upright(summary, trial.min_upright());
  if (summary.has_plans())
    rules.Success(summary.plans(),
                  trial.has_min_success() ? trial.min_success() : trial.min_upright());
  rules.Tracking(summary, trial.max_speed_error_m_s(), trial.max_yaw_rate_error_rad_s());
  rules.AtMost(Gait::kMarching, "the time on one foot", summary.single_support(),
               trial.max_single_support(), "%");
}

double ScoreOf(const v1::TestSummary& walk) {
  // To fall before anything is measured is worse than any error.
  constexpr double kUnmeasured = 10;
  if (walk.has_plans())
    return walk.plans().success() -
           (walk.plans().has_landing_error_m() ? walk.plans().landing_error_m() : kUnmeasured);
  return walk.upright() - (walk.has_speed_error_m_s()
                               ? walk.speed_error_m_s() + walk.yaw_rate_error_rad_s()
                               : kUnmeasured);
}

}  // namespace

v1::Verdict Judge(const v1::Evaluation& evaluation, std::span<const v1::TestSummary> summaries) {
  const v1::TestSummary& walk = summaries[0];
  v1::Verdict verdict;
  *verdict.mutable_walk_test() = walk;
  verdict.set_gait(
      kGaitNames[static_cast<int>((walk.has_plans() ? JudgePlans : JudgeBands)(walk, &verdict))]);
  verdict.set_walks(verdict.failures().empty());
  double score = ScoreOf(walk);
  const std::vector<std::string> names = SortedKeys(evaluation.trials());
  for (size_t i = 1; i < summaries.size(); ++i) {
    const std::string& name = names[i - 1];
    (*verdict.mutable_trials())[name] = summaries[i];
    JudgeTrial(name, evaluation.trials().at(name), summaries[i], &verdict);
    score += summaries[i].upright();
  }
  verdict.set_passes(verdict.failures().empty() && summaries.size() == names.size() + 1);
  verdict.set_score(score);
  return verdict;
}

std::vector<std::string> WorstFailures(std::vector<std::string> failures) {
  const auto repeats = std::ranges::unique(
      failures, {}, [](std::string_view failure) { return failure.substr(0, failure.find(':')); });
  failures.erase(repeats.begin(), repeats.end());
  return failures;
}

v1::PolicyVerdict ForPolicyFile(const v1::Verdict& verdict) {
  v1::PolicyVerdict brief;
  brief.set_passes(verdict.passes());
  for (const std::string& failure : WorstFailures(verdict)) brief.add_failures(failure);
  return brief;
}

bool IsBetter(const v1::Verdict& a, const v1::Verdict& b) {
  return std::tuple(a.passes(), a.walks(), a.score()) >
         std::tuple(b.passes(), b.walks(), b.score());
}

}  // namespace stride
