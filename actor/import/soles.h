#ifndef STRIDE_ACTOR_IMPORT_SOLES_H_
#define STRIDE_ACTOR_IMPORT_SOLES_H_

#include "actor/import/anatomy.h"

namespace stride {

// Sets `soles` and `leg_m`, for an upright robot whose legs have their roles. A sole is the face
// that the foot would rest on. A leg with no ankle that pitches has a point foot.
absl::Status FindSoles(Anatomy* anatomy);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_SOLES_H_
