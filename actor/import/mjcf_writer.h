#ifndef STRIDE_ACTOR_IMPORT_MJCF_WRITER_H_
#define STRIDE_ACTOR_IMPORT_MJCF_WRITER_H_

#include <string>

#include "actor/import/anatomy.h"

namespace stride {

// A self-contained model with the frozen links merged, primitive shapes, and the same total mass.
// Every body's frame is parallel to the root's.
std::string WriteMjcf(const Anatomy& anatomy);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_MJCF_WRITER_H_
