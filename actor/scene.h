#ifndef STRIDE_ACTOR_SCENE_H_
#define STRIDE_ACTOR_SCENE_H_

#include "actor/mujoco.h"
#include "common/status.h"
#include "stride/v1/config.pb.h"

namespace stride {

// Puts the robot's MJCF on the task's ground, whose geoms come first in the model and decide the
// friction and softness of their contacts. The MJCF's own options and scenery are dropped.
absl::StatusOr<Owned<mjModel>> CompileScene(const v1::TaskBundle& bundle,
                                            const v1::Physics& physics);

}  // namespace stride

#endif  // STRIDE_ACTOR_SCENE_H_
