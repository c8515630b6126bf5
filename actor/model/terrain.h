#ifndef STRIDE_ACTOR_MODEL_TERRAIN_H_
#define STRIDE_ACTOR_MODEL_TERRAIN_H_

#include <optional>
#include <vector>

#include "common/base/geometry.h"
#include "common/base/random.h"
#include "stride/v1/task.pb.h"

namespace stride {

// One height field, with square regions of bumps, slopes and steps in a row along x. Heights run
// from 0 to 1; each episode picks a region and stretches them to its own relief. Immutable.
class Terrain {
 public:
  static constexpr int kRegions = 3, kCells = 320;
  static constexpr int kRows = kCells + 1, kColumns = kRegions * kCells + 1;
  static constexpr double kRegionM = 32, kStartWithinM = 3;

  struct Place {
    double home_x_m, relief_m;
  };

  // Nothing if the ranges ask for none.
  static std::optional<Terrain> For(const v1::Terrain& ranges, Stream use, uint64_t seed);
  static Place Draw(const v1::Terrain& ranges, Random& random);
  // Whether a robot is about to walk out of its region.
  static bool IsAtEdge(double home_x_m, const Vector3& position_m);

  // On the same triangles as MuJoCo's.
  double HeightAt(double x_m, double y_m) const;
  // Row-major, with y and x rising.
  const std::vector<float>& heights() const { return heights_; }

 private:
  explicit Terrain(Random random);

  std::vector<float> heights_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_TERRAIN_H_
