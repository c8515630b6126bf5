#include "common/task/command_bands.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "common/policy/trained_ranges.h"

namespace stride {

namespace {

constexpr double kSlowestMPerS = 0.1, kSlowMPerS = 0.15;
// A narrower range cannot be told from standing.
constexpr double kLeastMPerS = 0.05, kLeastRadPerS = 0.1;

struct Band {
  std::string_view name;
  // Its slowest and fastest commands: for each way that it goes, the leftward first.
  std::vector<std::pair<Command, Command>> ways;
};

// The forward speeds to test.
struct ForwardRange {
  explicit ForwardRange(const v1::TrainedRanges& trained)
      : top(trained.max_command().vx_m_s()),
        low(std::min(top, std::max({trained.min_command().vx_m_s(), trained.deadband_m_s(),
                                    std::min(kSlowestMPerS, top / 2)}))),
        brisk(std::midpoint(std::max(low, kSlowMPerS), top)) {}
  double top, low, brisk;
};

std::vector<Band> BandsOf(const v1::TrainedRanges& trained) {
  const Command min = FromProto(trained.min_command()), max = FromProto(trained.max_command());
  // The trained command that is nearest to zero.
  const Command rest{std::clamp(0.0, min.vx_m_s, max.vx_m_s),
                     std::clamp(0.0, min.vy_m_s, max.vy_m_s),
                     std::clamp(0.0, min.yaw_rate_rad_s, max.yaw_rate_rad_s)};
  const auto with = [](Command command, double Command::* axis, double value) {
    command.*axis = value;
    return command;
  };
  std::vector<Band> bands;
  const auto add_forward = [&](std::string_view name, double from_m_s, double to_m_s) {
    bands.push_back(
        {name, {{with(rest, &Command::vx_m_s, from_m_s), with(rest, &Command::vx_m_s, to_m_s)}}});
  };
  // The outer half of an axis's range, on each of these sides that the range reaches.
  const auto add_outer = [&](std::string_view name, const Command& base, double Command::* axis,
                             double least, std::initializer_list<int> signs) {
    Band band{name, {}};
    for (const int sign : signs) {
      const double end = sign * (sign > 0 ? max : min).*axis;
      if (end < least) continue;
      band.ways.emplace_back(with(base, axis, sign * std::max({end / 2, least, sign * rest.*axis})),
                             with(base, axis, sign * end));
    }
    if (!band.ways.empty()) bands.push_back(std::move(band));
  };

  if (trained.stands()) bands.push_back({"standing", {{}}});
  const double least_m_s = std::max(kLeastMPerS, trained.deadband_m_s());
  const auto [top, low, brisk] = ForwardRange(trained);
  const bool advances = top >= least_m_s;
  if (advances && low <= kSlowMPerS) add_forward("slow", low, std::min(top, kSlowMPerS));
  if (advances && top > kSlowMPerS) add_forward("forward", std::max(low, kSlowMPerS), brisk);
  if (advances && top > brisk) add_forward("fast", brisk, top);
  add_outer("backward", rest, &Command::vx_m_s, least_m_s, {-1});
  add_outer("sideways", rest, &Command::vy_m_s, least_m_s, {1, -1});
  if (advances)
    add_outer("turning", with(rest, &Command::vx_m_s, std::max(low, top / 2)),
              &Command::yaw_rate_rad_s, kLeastRadPerS, {1, -1});
  if (rest.PlanarSpeed() == 0)
    add_outer("on_the_spot", rest, &Command::yaw_rate_rad_s, kLeastRadPerS, {1, -1});
  if (bands.empty()) bands.push_back({"standing", {{}}});
  return bands;
}

std::string_view BandOf(const Command& command, const ForwardRange& forward) {
  if (command.PlanarSpeed() == 0) return command.IsZero() ? "standing" : "on_the_spot";
  if (command.yaw_rate_rad_s != 0) return "turning";
  if (command.vy_m_s != 0) return "sideways";
  if (command.vx_m_s <= kSlowMPerS) return command.vx_m_s < 0 ? "backward" : "slow";
  return command.vx_m_s <= forward.brisk ? "forward" : "fast";
}

// From 0 for the first of `count` to 1 for the last.
double Share(int index, int count) { return count > 1 ? index / (count - 1.0) : 0.5; }

}  // namespace

int BandCount(const v1::TrainedRanges& trained) {
  return static_cast<int>(BandsOf(trained).size());
}

BandCommand TestCommand(const v1::TestSlice& test, int index) {
  if (const v1::Conditions& conditions = test.conditions(); GivesCommands(conditions)) {
    const ForwardRange forward(test.trained());
    const double share = Share(index, test.episodes());
    const Command command{conditions.has_vx_m_s() ? std::lerp(conditions.vx_m_s().min(),
                                                              conditions.vx_m_s().max(), share)
                                                  : std::lerp(forward.low, forward.top, share),
                          conditions.vy_m_s(), conditions.yaw_rate_rad_s()};
    return {command, BandOf(command, forward)};
  }
  const std::vector<Band> bands = BandsOf(test.trained());
  const int count = static_cast<int>(bands.size()), turn = index / count;
  const Band& band = bands[index % count];
  const size_t way = turn % band.ways.size();
  const auto& [from, to] = band.ways[way];
  const double share = Share(turn, (test.episodes() - index % count + count - 1) / count);
  return {{std::lerp(from.vx_m_s, to.vx_m_s, share), std::lerp(from.vy_m_s, to.vy_m_s, share),
           std::lerp(from.yaw_rate_rad_s, to.yaw_rate_rad_s, share)},
          band.name,
          way == 1};
}

Command GivenCommand(const v1::TestSlice& test, const Command& asked) {
  return test.conditions().beyond_range() ? asked : HoldToTrained(asked, test.trained());
}

std::optional<v1::TrainedRanges> CommonRanges(const v1::TrainedRanges& a,
                                              const v1::TrainedRanges& b) {
  Command min = FromProto(a.min_command()), max = FromProto(a.max_command());
  for (const auto axis : {&Command::vx_m_s, &Command::vy_m_s, &Command::yaw_rate_rad_s}) {
    min.*axis = std::max(min.*axis, FromProto(b.min_command()).*axis);
    max.*axis = std::min(max.*axis, FromProto(b.max_command()).*axis);
    if (min.*axis > max.*axis) return std::nullopt;
  }
  v1::TrainedRanges common = a;
  ToProto(min, common.mutable_min_command());
  ToProto(max, common.mutable_max_command());
  common.set_deadband_m_s(std::max(a.deadband_m_s(), b.deadband_m_s()));
  common.set_stands(a.stands() && b.stands());
  return common;
}

}  // namespace stride
