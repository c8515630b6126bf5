// MuJoCo can read URDF too, but it stops at the first problem, drops speed limits, and needs every
// mesh.
#ifndef STRIDE_ACTOR_IMPORT_URDF_READER_H_
#define STRIDE_ACTOR_IMPORT_URDF_READER_H_

#include <tinyxml2.h>

#include "actor/import/description.h"

namespace stride {
// `robot` is the root element of the file at `path`.
absl::StatusOr<Description> ReadUrdf(const Path& path, const tinyxml2::XMLElement& robot);
}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_URDF_READER_H_
