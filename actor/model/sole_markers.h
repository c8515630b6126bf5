// Tests measure a foot by the spheres of its sole, which a maker's model may not have.
#ifndef STRIDE_ACTOR_MODEL_SOLE_MARKERS_H_
#define STRIDE_ACTOR_MODEL_SOLE_MARKERS_H_

#include "actor/model/kinematics.h"

namespace stride {

// Gives a foot of `spec` spheres at the corners of its underside, which collide with nothing,
// unless it has spheres already. `model` is the compiled spec, and `data` has it in the rest pose
// with its base at the origin. A foot with no shape at all gets the sole of `own`, and then this
// returns false.
bool MarkSole(const mjModel& model, const mjData& data, int body, const Kinematics& own, int foot,
              mjSpec* spec);

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_SOLE_MARKERS_H_
