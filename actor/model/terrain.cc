#include "actor/model/terrain.h"

#include <algorithm>
#include <cmath>

namespace stride {

namespace {

constexpr double kCellM = Terrain::kRegionM / Terrain::kCells;
constexpr int kBumpCells = 4, kTileCells = 8, kSlopeCells = 40;
enum Region { kBumps, kSlopes, kSteps };

std::vector<std::pair<Region, const v1::Range*>> KindsOf(const v1::Terrain& ranges) {
  std::vector<std::pair<Region, const v1::Range*>> kinds;
  if (ranges.has_bump_height_m()) kinds.emplace_back(kBumps, &ranges.bump_height_m());
  if (ranges.has_slope_deg()) kinds.emplace_back(kSlopes, &ranges.slope_deg());
  if (ranges.has_step_height_m()) kinds.emplace_back(kSteps, &ranges.step_height_m());
  return kinds;
}

double Ridge(int cell) {
  return std::abs(cell % (2 * kSlopeCells) - kSlopeCells) / static_cast<double>(kSlopeCells);
}

}  // namespace

Terrain::Terrain(Random random) : heights_(kRows * kColumns) {
  const uint64_t key = random.Next();
  const auto noise = [&](int column, int row) {
    return Random(key, Stream::kEnvironment, row * kColumns + column).Unit();
  };
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) {
      const int x = column / kBumpCells, y = row / kBumpCells;
      const auto along = [&](int at) {
        return std::lerp(noise(x, at), noise(x + 1, at), column % kBumpCells / double{kBumpCells});
      };
      const int region = column / kCells;
      heights_[row * kColumns + column] =
          static_cast<float>(region == kBumps    ? std::lerp(along(y), along(y + 1),
                                                             row % kBumpCells / double{kBumpCells})
                             : region == kSlopes ? std::min(Ridge(column), Ridge(row))
                                                 : noise(column / kTileCells, row / kTileCells));
    }
  }
}

std::optional<Terrain> Terrain::For(const v1::Terrain& ranges, Stream use, uint64_t seed) {
  if (KindsOf(ranges).empty()) return std::nullopt;
  return Terrain(Random(seed, use, UINT64_MAX));
}

Terrain::Place Terrain::Draw(const v1::Terrain& ranges, Random& random) {
  const auto kinds = KindsOf(ranges);
  const auto [region, range] = kinds[random.Below(static_cast<int>(kinds.size()))];
  const double drawn = random.Uniform(range->min(), range->max());
  const double relief_m = region == kBumps ? 2 * drawn
                          : region == kSteps
                              ? drawn
                              : kSlopeCells * kCellM * std::tan(drawn * kTwoPi / 360);
  return {(static_cast<int>(region) - 1) * kRegionM,
          random.Unit() < ranges.flat_probability() ? 0 : relief_m};
}

bool Terrain::IsAtEdge(double home_x_m, const Vector3& position_m) {
  return std::max(std::abs(position_m[0] - home_x_m), std::abs(position_m[1])) > kRegionM / 2 - 1;
}

double Terrain::HeightAt(double x_m, double y_m) const {
  const double x = std::clamp(x_m / kCellM + (kColumns - 1) / 2.0, 0.0, kColumns - 1.001);
  const double y = std::clamp(y_m / kCellM + (kRows - 1) / 2.0, 0.0, kRows - 1.001);
  if (std::isnan(x + y)) return 0;
  const int column = static_cast<int>(x), row = static_cast<int>(y);
  const double u = x - column, v = y - row;
  const float* corner = &heights_[row * kColumns + column];
  const double far = corner[kColumns + 1], side = u > v ? corner[1] : corner[kColumns];
  return corner[0] + std::max(u, v) * (side - corner[0]) + std::min(u, v) * (far - side);
}

}  // namespace stride
