#ifndef STRIDE_ACTOR_IMPORT_MJCF_READER_H_
#define STRIDE_ACTOR_IMPORT_MJCF_READER_H_

#include "actor/import/description.h"

namespace stride {
// The model's tree with the most bodies. It goes on without meshes that give no mass.
absl::StatusOr<Description> ReadMjcf(const Path& path);
}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_MJCF_READER_H_
