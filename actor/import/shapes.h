#ifndef STRIDE_ACTOR_IMPORT_SHAPES_H_
#define STRIDE_ACTOR_IMPORT_SHAPES_H_

#include <vector>

#include "actor/import/description.h"

namespace stride {

// `type` and `size_m` are MuJoCo's. The link's frame is left to set.
Shape PrimitiveShape(int type, const Vector3d& size_m);

// The centres of its spheres, in its link's frame. Empty for a mesh that cannot be read.
std::vector<Vector3d> PointsOf(const Shape& shape);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_SHAPES_H_
