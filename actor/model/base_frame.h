// A maker may put the root's frame anywhere, while a policy knows the frame of its own model's
// base.
#ifndef STRIDE_ACTOR_MODEL_BASE_FRAME_H_
#define STRIDE_ACTOR_MODEL_BASE_FRAME_H_

#include "actor/model/kinematics.h"

namespace stride {

// If the root of `spec` is far from the own model's base, or turned from it, gives it the base's
// frame and returns true. The robot stays the same. `model` is compiled from `spec` and has all the
// driven joints, and `data` is in the rest pose with the root at the origin.
bool MoveRootToBase(const mjModel& model, const mjData& data, const Kinematics& own, mjSpec* spec);

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_BASE_FRAME_H_
