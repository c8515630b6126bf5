#ifndef STRIDE_ACTOR_IMPORT_REST_POSE_H_
#define STRIDE_ACTOR_IMPORT_REST_POSE_H_

#include "actor/import/anatomy.h"

namespace stride {

// Bends the knees a little, with the soles level and pointing ahead under the centre of mass, as
// far as the joints allow. Then puts the origin between the hips.
void TakeRestPose(Anatomy* anatomy);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_REST_POSE_H_
