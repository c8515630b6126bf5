#include "actor/model/stairs.h"

#include <algorithm>

namespace stride {

namespace {

constexpr double kSameLevelM = 1e-4;

Tread TreadUnder(std::span<const Footstep> plan, int index) {
  const Footstep step = FootstepAt(plan, index);
  if (step.position_m[2] < kSameLevelM) return {};
  double behind_m = Tread::kMaxHalfSizeM[0], ahead_m = behind_m;
  for (int other = index - 2; other <= index + 2; ++other) {
    const Vector3 offset_m =
        Yawed(Minus(FootstepAt(plan, other).position_m, step.position_m), -step.heading_rad);
    if (std::abs(offset_m[2]) < kSameLevelM) continue;
    double& extent_m = offset_m[0] > 0 ? ahead_m : behind_m;
    extent_m = std::min(extent_m, std::max(std::abs(offset_m[0]) / 2, 0.02));
  }
  return {Plus(step.position_m, Yawed({(ahead_m - behind_m) / 2, 0, 0}, step.heading_rad)),
          step.heading_rad, (ahead_m + behind_m) / 2};
}

}  // namespace

bool Tread::Covers(const Vector3& point_m) const {
  if (!IsThere() || PlanarDistance(point_m, top_m) > kMaxHalfSizeM[0] + kMaxHalfSizeM[1])
    return false;
  const Vector3 offset_m = Yawed(Minus(point_m, top_m), -heading_rad);
  return std::abs(offset_m[0]) <= half_length_m && std::abs(offset_m[1]) <= kMaxHalfSizeM[1];
}

FootstepPlan OnTheFloor(FootstepPlan plan) {
  double lowest_m = INFINITY;
  for (const Footstep& step : plan) lowest_m = std::min(lowest_m, step.position_m[2]);
  for (Footstep& step : plan) step.position_m[2] -= lowest_m;
  return plan;
}

void LayTreads(std::span<const Footstep> plan, int next, std::span<Tread> treads) {
  const int count = static_cast<int>(treads.size()), size = static_cast<int>(plan.size());
  const int first = std::clamp(next - count / 3, 0, std::max(0, size - count));
  // A footstep keeps its box for as long as it has one.
  for (int index = first; index < first + count; ++index)
    treads[index % count] = index < size ? TreadUnder(plan, index) : Tread();
}

}  // namespace stride
