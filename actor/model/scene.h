#ifndef STRIDE_ACTOR_MODEL_SCENE_H_
#define STRIDE_ACTOR_MODEL_SCENE_H_

#include "actor/model/mujoco.h"
#include "actor/model/terrain.h"
#include "common/base/status.h"
#include "stride/v1/task.pb.h"

namespace stride {

// Puts the robot's MJCF on the terrain, or if that is null on a plane. The ground's geom comes
// first in the model, and decides the friction and softness of its contacts. The MJCF's own options
// and scenery are dropped. `treads` movable boxes come last.
absl::StatusOr<Owned<mjModel>> CompileScene(const v1::TaskBundle& bundle,
                                            const v1::Physics& physics, const Terrain* terrain,
                                            int treads);

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_SCENE_H_
