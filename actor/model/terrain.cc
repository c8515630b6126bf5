#include "actor/model/terrain.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace stride {

namespace {

constexpr int kBumpCells = 4, kTileCells = 8, kSlopeCells = 40;
enum Map { kBumps, kSlopes, kSteps };

double Ridge(int cell) {
  return std::abs(cell % (2 * kSlopeCells) - kSlopeCells) / static_cast<double>(kSlopeCells);
}

double MapHeight(uint64_t key, int map, int column, int row) {
  const int cells = map == kBumps ? kBumpCells : kTileCells, period = kTerrainCells / cells;
  const auto noise = [&](int right, int up) {
    const int x = (column / cells + right) % period, y = (row / cells + up) % period;
    return Random(key, Stream::kTerrain, (map * period + y) * period + x).Unit();
  };
  if (map == kSlopes) return std::min(Ridge(column), Ridge(row));
  if (map == kSteps) return noise(0, 0);
  const double u = column % cells / double{kBumpCells}, v = row % cells / double{kBumpCells};
  return std::lerp(std::lerp(noise(0, 0), noise(1, 0), u), std::lerp(noise(0, 1), noise(1, 1), u),
                   v);
}

// A sphere against the facet under its centre. Returns the number of contacts.
int TouchFacet(const mjModel& model, const Vector3& centre_m, double radius_m, double margin_m,
               const Vector3& tangent, mjPreContact* contact) {
  const auto [height_m, normal] = Terrain::Of(model).FacetAt(model, centre_m[0], centre_m[1]);
  contact->dist = (centre_m[2] - height_m) * normal[2] - radius_m;
  if (contact->dist > margin_m) return 0;
  mju_addScl3(contact->pos, centre_m.data(), normal.data(), -radius_m - contact->dist / 2);
  mju_copy3(contact->normal, normal.data());
  mju_copy3(contact->tangent, tangent.data());
  return 1;
}

// A shape with no corners or ends meets the facet under its centre, by MuJoCo's rule for a plane.
int TouchAsPlane(const mjModel* model, mjData* data, mjPreContact* contacts, int ground, int geom,
                 double margin_m) {
  const Vector3 centre_m = VectorAt(data->geom_xpos, geom);
  const auto [height_m, normal] = Terrain::Of(*model).FacetAt(*model, centre_m[0], centre_m[1]);
  mjtNum *position = data->geom_xpos + 3 * ground, *rotation = data->geom_xmat + 9 * ground,
         turn[4];
  std::ranges::copy(Vector3{centre_m[0], centre_m[1], height_m}, position);
  mju_quatZ2Vec(turn, normal.data());
  mju_quat2Mat(rotation, turn);
  const int count = mjCOLLISIONFUNC[mjGEOM_PLANE][model->geom_type[geom]](model, data, contacts,
                                                                          ground, geom, margin_m);
  mju_zero3(position);
  mju_eye(rotation, 3);
  return count;
}

int CollideWithFacets(const mjModel* model, mjData* data, mjPreContact* contacts, int ground,
                      int geom, double margin_m) {
  const Vector3 centre_m = VectorAt(data->geom_xpos, geom),
                size_m = VectorAt(model->geom_size, geom);
  const auto turned = [&](const Vector3& local) {
    Vector3 world;
    mju_mulMatVec3(world.data(), data->geom_xmat + 9 * geom, local.data());
    return world;
  };
  int count = 0;
  const auto touch = [&](const Vector3& offset_m, double radius_m, const Vector3& tangent) {
    count +=
        TouchFacet(*model, Plus(centre_m, offset_m), radius_m, margin_m, tangent, contacts + count);
  };
  switch (model->geom_type[geom]) {
    case mjGEOM_SPHERE:
      touch({}, size_m[0], {});
      return count;
    case mjGEOM_CAPSULE:
      for (const double end_m : {size_m[1], -size_m[1]})
        touch(turned({0, 0, end_m}), size_m[0], turned({0, 0, 1}));
      return count;
    case mjGEOM_BOX:
      // Only the four lower corners count, as on a plane.
      for (int corner = 0; corner < 8 && count < 4; ++corner) {
        const auto half_m = [&](int axis) {
          return (corner >> axis & 1) != 0 ? size_m[axis] : -size_m[axis];
        };
        if (const Vector3 offset_m = turned({half_m(0), half_m(1), half_m(2)}); offset_m[2] <= 0)
          touch(offset_m, 0, {});
      }
      return count;
    default:
      return TouchAsPlane(model, data, contacts, ground, geom, margin_m);
  }
}

}  // namespace

void GenerateTerrain(uint64_t key, mjModel* model) {
  for (int map = 0; map < kTerrainMaps; ++map) {
    for (int i = 0; i < kTerrainPoints * kTerrainPoints; ++i) {
      model->hfield_data[model->hfield_adr[map] + i] =
          static_cast<float>(MapHeight(key, map, i % kTerrainPoints, i / kTerrainPoints));
    }
  }
}

Terrain Terrain::Draw(const v1::Terrain& ranges, Random& random) {
  std::vector<std::pair<Map, const v1::Range*>> kinds;
  if (ranges.has_bump_height_m()) kinds.emplace_back(kBumps, &ranges.bump_height_m());
  if (ranges.has_slope_deg()) kinds.emplace_back(kSlopes, &ranges.slope_deg());
  if (ranges.has_step_height_m()) kinds.emplace_back(kSteps, &ranges.step_height_m());
  if (kinds.empty() || random.Unit() < ranges.flat_probability()) return {};
  const auto [map, range] = kinds[random.Below(static_cast<int>(kinds.size()))];
  const double drawn = random.Uniform(range->min(), range->max());
  return {map, map == kBumps   ? 2 * drawn
               : map == kSteps ? drawn
                               : kSlopeCells * kTerrainCellM * std::tan(drawn * kTwoPi / 360)};
}

Terrain Terrain::Of(const mjModel& model) {
  return {model.geom_dataid[0], model.hfield_size[4 * model.geom_dataid[0] + 2]};
}

void Terrain::SetIn(mjModel* model) const {
  model->geom_dataid[0] = map;
  model->hfield_size[4 * map + 2] = relief_m;
}

Terrain::Facet Terrain::FacetAt(const mjModel& model, double x_m, double y_m) const {
  // The cell along one axis, and the place within it.
  const auto locate = [](double position_m) {
    const double cells =
        std::abs(position_m) < 1e6 ? position_m / kTerrainCellM + kTerrainCells / 2.0 : 0;
    const int cell = static_cast<int>(std::floor(cells));
    return std::pair{(cell % kTerrainCells + kTerrainCells) % kTerrainCells, cells - cell};
  };
  const auto [column, u] = locate(x_m);
  const auto [row, v] = locate(y_m);
  const float* near = model.hfield_data + model.hfield_adr[map] + row * kTerrainPoints + column;
  // Each cell is cut along its rising diagonal, as MuJoCo draws it.
  const double far = near[kTerrainPoints + 1], side = near[u > v ? 1 : kTerrainPoints];
  const double rise_x_m = relief_m * (u > v ? side - *near : far - side),
               rise_y_m = relief_m * (u > v ? far - side : side - *near);
  const double length_m = Norm({rise_x_m, rise_y_m, kTerrainCellM});
  return {relief_m * *near + u * rise_x_m + v * rise_y_m,
          {-rise_x_m / length_m, -rise_y_m / length_m, kTerrainCellM / length_m}};
}

void UseFacetCollisions() {
  [[maybe_unused]] static const bool kDone = [] {
    for (int type = mjGEOM_SPHERE; type <= mjGEOM_MESH; ++type)
      mjCOLLISIONFUNC[mjGEOM_HFIELD][type] = CollideWithFacets;
    return true;
  }();
}

}  // namespace stride
