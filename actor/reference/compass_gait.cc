#include "actor/reference/compass_gait.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "common/base/geometry.h"
#include "common/base/status.h"

namespace stride {

namespace {

constexpr double kGravityMPerS2 = 9.81;

// The stance and swing angles, then their speeds.
using State = std::array<double, 4>;

// [a b; c d] x = [e; f]
std::array<double, 2> Solve(double a, double b, double c, double d, double e, double f) {
  return {(e * d - b * f) / (a * d - b * c), (a * f - e * c) / (a * d - b * c)};
}

// Lagrange's equations, with the stance foot as a pivot.
State Rates(const CompassWalker& w, const State& s) {
  const double l = w.leg_m, b = l / 2, coupling = w.leg_kg * l * b;
  const double across = -coupling * std::cos(s[0] - s[1]),
               turning = coupling * std::sin(s[0] - s[1]);
  const auto [stance, swing] =
      Solve((w.hip_kg + w.leg_kg) * l * l + w.leg_kg * b * b, across, across, w.leg_kg * b * b,
            turning * Square(s[3]) +
                (w.hip_kg * l + w.leg_kg * (l + b)) * kGravityMPerS2 * std::sin(s[0]),
            -turning * Square(s[2]) - w.leg_kg * b * kGravityMPerS2 * std::sin(s[1]));
  return {s[2], s[3], stance, swing};
}

// Runge-Kutta, of fourth order.
State After(const CompassWalker& w, const State& s, double dt_s) {
  State next = s, rates{};
  for (const auto& [ahead, weight] : {std::pair{0.0, 1}, {0.5, 2}, {0.5, 2}, {1.0, 1}}) {
    State probe = s;
    for (size_t i = 0; i < s.size(); ++i) probe[i] += ahead * dt_s * rates[i];
    rates = Rates(w, probe);
    for (size_t i = 0; i < s.size(); ++i) next[i] += weight * dt_s / 6 * rates[i];
  }
  return next;
}

// The legs trade roles. Angular momentum is kept: the whole walker's about the new foot, and the
// trailing leg's about the hip.
State Strike(const CompassWalker& w, const State& s) {
  const double l = w.leg_m, b = l / 2, m = w.leg_kg, spread = std::cos(s[0] - s[1]);
  const auto [swing, stance] =
      Solve(m * b * (b - l * spread), m * l * (l - b * spread) + m * b * b + w.hip_kg * l * l,
            m * b * b, -m * b * l * spread,
            -m * b * b * (s[2] + s[3]) + (w.hip_kg * l + 2 * m * b) * l * spread * s[2],
            -m * b * b * s[2]);
  return {s[1], s[0], stance, swing};
}

// Moves `s` to the next heel strike, and returns the time taken. Nothing if the walker falls.
std::optional<double> Swing(const CompassWalker& w, State* s) {
  const double dt_s = 0.005 * std::sqrt(w.leg_m);
  // Positive while the swing foot, being ahead, is above the slope. The scuff at mid-swing is
  // ignored.
  const auto height = [&](const State& at) { return 2 * w.slope_rad - at[0] - at[1]; };
  for (int tick = 0; tick < 1000 && std::abs((*s)[0]) < 1; ++tick) {
    const State next = After(w, *s, dt_s);
    if (next[0] - next[1] > 0.1 && height(*s) > 0 && height(next) <= 0) {
      double time_s = tick * dt_s;
      for (int i = 0; i < 4; ++i) {  // Newton's method.
        const double rest_s = height(*s) / ((*s)[2] + (*s)[3]);
        *s = After(w, *s, rest_s);
        time_s += rest_s;
      }
      return time_s;
    }
    *s = next;
  }
  return std::nullopt;
}

}  // namespace

std::array<double, 2> CompassStep::AnglesAt(double share) const {
  const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(angles_rad.size() - 1);
  const size_t before = std::min(static_cast<size_t>(place), angles_rad.size() - 2);
  const auto along = [&](int leg) {
    return std::lerp(angles_rad[before][leg], angles_rad[before + 1][leg],
                     place - static_cast<double>(before));
  };
  return {along(0), along(1)};
}

absl::StatusOr<CompassStep> FindLimitCycle(const CompassWalker& walker) {
  constexpr int kEasingSteps = 60, kMostSteps = 2000, kSamples = 100;
  // A stable cycle attracts only nearby starts, so the walker sets out on the usual slope, and that
  // changes as it goes.
  const double pace = 1 / std::sqrt(walker.leg_m);
  State start{-0.2, 0.305, 1.05 * pace, 0.4 * pace};
  CompassWalker eased = walker;
  for (int count = 0; count < kMostSteps; ++count) {
    eased.slope_rad = std::lerp(CompassWalker().slope_rad, walker.slope_rad,
                                std::min(1.0, count / double{kEasingSteps}));
    State end = start;
    const std::optional<double> duration_s = Swing(eased, &end);
    if (!duration_s) break;
    const State before = std::exchange(start, Strike(eased, end));
    if (count < kEasingSteps ||
        !std::ranges::equal(
            before, start, [](double a, double b) { return std::abs(a - b) < 1e-9; }))
      continue;
    CompassStep step{*duration_s, 2 * walker.leg_m * std::sin((end[0] - end[1]) / 2), {}};
    for (int i = 0; i <= kSamples; ++i, start = After(walker, start, *duration_s / kSamples))
      step.angles_rad.push_back({start[0], start[1]});
    return step;
  }
  return Invalid("the compass gait has no stable cycle on a slope of ", walker.slope_rad, " rad");
}

}  // namespace stride
