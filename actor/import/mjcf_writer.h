#ifndef STRIDE_ACTOR_IMPORT_MJCF_WRITER_H_
#define STRIDE_ACTOR_IMPORT_MJCF_WRITER_H_

#include <string>

#include "actor/import/anatomy.h"

namespace stride {

// A self-contained model with fixed links merged, primitive shapes, and the same total mass. In the
// rest pose, every body's frame is parallel to the base's.
std::string WriteMjcf(const Anatomy& anatomy, const v1::Robot& robot);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_MJCF_WRITER_H_
