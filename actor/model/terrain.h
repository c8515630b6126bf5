// Rough ground is one of three maps, of bumps, slopes or steps, stretched to an episode's relief.
// A map is a square height field that repeats in both directions, so it has no edge.
#ifndef STRIDE_ACTOR_MODEL_TERRAIN_H_
#define STRIDE_ACTOR_MODEL_TERRAIN_H_

#include "actor/model/mujoco.h"
#include "common/base/random.h"
#include "stride/v1/task.pb.h"

namespace stride {

inline constexpr int kTerrainMaps = 3, kTerrainCells = 320, kTerrainPoints = kTerrainCells + 1;
inline constexpr double kTerrainCellM = 0.1, kTerrainSideM = kTerrainCells * kTerrainCellM;

// Fills the model's height fields with the maps for this key. Heights run from 0 to 1.
void GenerateTerrain(uint64_t key, mjModel* model);

// The ground of one episode.
struct Terrain {
  // The plane of one of the height field's triangles.
  struct Facet {
    double height_m;
    Vector3 normal;
  };

  static Terrain Draw(const v1::Terrain& ranges, Random& random);
  // As set in a model, whose first geom must be a height field.
  static Terrain Of(const mjModel& model);
  void SetIn(mjModel* model) const;

  Facet FacetAt(const mjModel& model, double x_m, double y_m) const;

  int map = 0;
  double relief_m = 0;
};

// MuJoCo's own collision with a height field pushes a small sunken sphere out sideways. After this,
// each corner or end of a shape meets the plane of the triangle under it, as it would meet level
// ground.
void UseFacetCollisions();

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_TERRAIN_H_
