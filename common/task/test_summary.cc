#include "common/task/test_summary.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <vector>

namespace stride {

namespace {

using Measures = v1::EpisodeMeasures;

// Slower than this, a robot is not going anywhere.
constexpr double kTravelMPerS = 0.05;
// Of weight times height. The published G1 policies have under 1%.
constexpr double kMostJitterShare = 0.05;

double Speed(const v1::Velocity& velocity) {
  return std::hypot(velocity.vx_m_s(), velocity.vy_m_s());
}

// Some of a test's episodes.
struct Episodes {
  Episodes Where(const auto& holds) const {
    Episodes chosen;
    for (const Measures* episode : all) {
      if (std::invoke(holds, *episode)) chosen.all.push_back(episode);
    }
    return chosen;
  }
  double Sum(const auto& measure) const {
    double sum = 0;
    for (const Measures* episode : all) sum += std::invoke(measure, *episode);
    return sum;
  }
  double Mean(const auto& measure) const { return all.empty() ? 0 : Sum(measure) / all.size(); }

  std::vector<const Measures*> all;
};

void SetMean(const Episodes& episodes, const v1::Velocity& (Measures::*of)() const,
             v1::Velocity* mean) {
  const auto leftward = [&](const Measures& e, double value) {
    return e.mirrored() ? -value : value;
  };
  mean->set_vx_m_s(episodes.Mean([&](const Measures& e) { return (e.*of)().vx_m_s(); }));
  mean->set_vy_m_s(
      episodes.Mean([&](const Measures& e) { return leftward(e, (e.*of)().vy_m_s()); }));
  mean->set_yaw_rate_rad_s(
      episodes.Mean([&](const Measures& e) { return leftward(e, (e.*of)().yaw_rate_rad_s()); }));
}

void AddTracking(const Episodes& scored, v1::TestSummary* summary) {
  SetMean(scored, &Measures::achieved, summary->mutable_achieved_velocity());
  summary->set_speed_error_m_s(scored.Mean([](const Measures& e) {
    return std::hypot(e.achieved().vx_m_s() - e.command().vx_m_s(),
                      e.achieved().vy_m_s() - e.command().vy_m_s());
  }));
  summary->set_yaw_rate_error_rad_s(scored.Mean([](const Measures& e) {
    return std::abs(e.achieved().yaw_rate_rad_s() - e.command().yaw_rate_rad_s());
  }));
}

void AddTravel(const Episodes& scored, v1::TestSummary* summary) {
  const Episodes travelled = scored.Where([](const Measures& e) {
    return e.upright() && (e.has_plan() || Speed(e.command()) > 0) &&
           Speed(e.achieved()) >= kTravelMPerS;
  });
  if (travelled.all.empty()) return;
  summary->set_cost_of_transport(travelled.Sum(&Measures::work_j) /
                                 travelled.Sum([](const Measures& e) {
                                   return e.weight_n() * Speed(e.achieved()) * e.scored_s();
                                 }));
  const Episodes turned =
      travelled.Where([](const Measures& e) { return e.command().yaw_rate_rad_s() != 0; });
  const double turn_rad_s =
      turned.Sum([](const Measures& e) { return std::abs(e.achieved().yaw_rate_rad_s()); });
  if (turn_rad_s > 0)
    summary->set_turning_radius_m(
        turned.Sum([](const Measures& e) { return Speed(e.achieved()); }) / turn_rad_s);
}

void AddStepping(const Episodes& scored, v1::TestSummary* summary) {
  const double time_s = scored.Sum(&Measures::scored_s);
  summary->set_single_support(scored.Sum(&Measures::single_support_s) / time_s);
  summary->set_flight_fraction(scored.Sum(&Measures::flight_s) / time_s);
  const double left_s = time_s - scored.Sum(&Measures::left_up_s),
               right_s = time_s - scored.Sum(&Measures::right_up_s);
  if (left_s + right_s > 0) summary->set_asymmetry(std::abs(left_s - right_s) / (left_s + right_s));
  if (const double impulse_n_s = scored.Sum(&Measures::ground_impulse_n_s); impulse_n_s > 0)
    summary->set_slip_m_s(scored.Sum(&Measures::slip_work_j) / impulse_n_s);
  if (const double samples = scored.Sum(&Measures::jitter_samples); samples > 0)
    summary->set_jitter_nm(std::sqrt(scored.Sum(&Measures::jitter_square_sum_nm2) / samples));
  if (const double strides = scored.Sum(&Measures::strides); strides > 0) {
    summary->set_step_length_m(scored.Sum(&Measures::stride_sum_m) / (2 * strides));
    summary->set_cadence_steps_per_s(2 * strides / scored.Sum(&Measures::stride_sum_s));
  }
  std::vector<float> clearances_m;
  for (const Measures* episode : scored.all)
    std::ranges::copy(episode->swing_clearances_m(), std::back_inserter(clearances_m));
  if (clearances_m.empty()) return;
  std::ranges::sort(clearances_m);
  summary->set_clearance_m(clearances_m[clearances_m.size() / 2]);
  summary->set_alternation(1 - scored.Sum(&Measures::repeated_swings) / clearances_m.size());
}

v1::PlanSummary PlansOf(const Episodes& episodes) {
  v1::PlanSummary summary;
  summary.set_success(episodes.Mean([](const Measures& e) { return e.plan().success(); }));
  if (const double landings = episodes.Sum([](const Measures& e) { return e.plan().landings(); });
      landings > 0)
    summary.set_landing_error_m(
        episodes.Sum([](const Measures& e) { return e.plan().landing_error_sum_m(); }) / landings);
  return summary;
}

v1::TestSummary Pool(const Episodes& episodes) {
  v1::TestSummary summary;
  summary.set_episodes(episodes.all.size());
  summary.set_upright(episodes.Mean(&Measures::upright));
  summary.set_commands_beyond_range(episodes.Sum(&Measures::beyond_range));
  summary.set_jitter_limit_nm(kMostJitterShare * episodes.Mean([](const Measures& e) {
    return e.weight_n() * e.rest_height_m();
  }));
  const bool plans = episodes.Sum(&Measures::has_plan) > 0;
  if (plans) *summary.mutable_plans() = PlansOf(episodes);
  if (!plans) SetMean(episodes, &Measures::command, summary.mutable_commanded_velocity());
  const Episodes scored = episodes.Where([](const Measures& e) { return e.scored_s() > 0; });
  if (scored.all.empty()) return summary;
  if (!plans) AddTracking(scored, &summary);
  AddTravel(scored, &summary);
  AddStepping(scored, &summary);
  return summary;
}

}  // namespace

v1::TestSummary Summarize(std::span<const v1::EpisodeMeasures> episodes) {
  Episodes whole;
  std::map<std::string, Episodes> bands, modes;
  for (const Measures& episode : episodes) {
    whole.all.push_back(&episode);
    (episode.has_plan() ? modes[episode.plan().mode()] : bands[episode.band()])
        .all.push_back(&episode);
  }
  v1::TestSummary summary = Pool(whole);
  for (const auto& [name, band] : bands) (*summary.mutable_bands())[name] = Pool(band);
  for (const auto& [name, mode] : modes) (*summary.mutable_modes())[name] = PlansOf(mode);
  return summary;
}

}  // namespace stride
