#include "actor/physics/batched/narrow_phase.h"

#include <algorithm>
#include <cmath>

namespace stride {

void NarrowPhase::Place(int geom, const Vector3& base_m, const Placement& placement) {
  for (int row = 0; row < 3; ++row) {
    data_->geom_xpos[3 * geom + row] = base_m[row] + placement.origin_m[row];
    for (int column = 0; column < 3; ++column)
      data_->geom_xmat[9 * geom + 3 * row + column] = placement.axes[column][row];
  }
}

int NarrowPhase::PlaceTread(const Tread& tread) {
  const int geom = static_cast<int>(model_->ngeom) - 1;
  const double cosine = std::cos(tread.heading_rad), sine = std::sin(tread.heading_rad);
  std::ranges::copy(tread.CentreM(), data_->geom_xpos + 3 * geom);
  std::ranges::copy(std::array{cosine, -sine, 0.0, sine, cosine, 0.0, 0.0, 0.0, 1.0},
                    data_->geom_xmat + 9 * geom);
  model_->geom_size[3 * geom] = tread.half_length_m;
  return geom;
}

int NarrowPhase::PlaceGround(const Terrain& terrain) {
  if (model_->nhfield > 0) terrain.SetIn(model_.get());
  return 0;
}

std::span<const mjPreContact> NarrowPhase::Collide(int geom, int other) {
  // MuJoCo orders a pair by type and then by number, and its normals point to the second.
  const int* types = model_->geom_type;
  const bool swapped = std::pair(types[geom], geom) < std::pair(types[other], other);
  const int first = swapped ? geom : other, second = swapped ? other : geom;
  const std::span found = std::span(contacts_).first(mjCOLLISIONFUNC[types[first]][types[second]](
      model_.get(), data_.get(), contacts_.data(), first, second, 0));
  for (mjPreContact& contact : found) mju_scl3(contact.normal, contact.normal, swapped ? -1 : 1);
  return found;
}

}  // namespace stride
