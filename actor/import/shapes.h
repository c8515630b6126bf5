// The points of a shape that finding soles needs.
#ifndef STRIDE_ACTOR_IMPORT_SHAPES_H_
#define STRIDE_ACTOR_IMPORT_SHAPES_H_

#include <optional>
#include <vector>

#include "actor/import/description.h"

namespace stride {
// Points on a shape's surface, in its own frame, that include its extremes. `type` and `size_m` are
// MuJoCo's.
std::vector<Vector3d> PrimitivePoints(int type, const Vector3d& size_m,
                                      const Matrix3d& root_from_shape);
// Nothing if the file is missing, or not an STL or OBJ that can be read.
std::optional<std::vector<Vector3d>> MeshPoints(const Path& file, const Vector3d& scale);
}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_SHAPES_H_
