#ifndef STRIDE_ACTOR_MODEL_SCENE_H_
#define STRIDE_ACTOR_MODEL_SCENE_H_

#include <optional>
#include <span>

#include "actor/model/joints.h"
#include "actor/model/mujoco.h"
#include "common/base/status.h"
#include "stride/v1/task.pb.h"

namespace stride {

// What a robot walks on.
struct GroundLayout {
  // Chooses the maps of rough ground. Without it the ground is a plane.
  std::optional<uint64_t> terrain_key{};
  // Movable boxes for stairs, which are the model's last bodies and geoms.
  int treads = 0;
};

// Puts the robot on the ground, whose geom comes first in the model and decides the friction and
// softness of its contacts. The robot is the bundle's MJCF, unless `makers` gives another model of
// it. Its own options and scenery are dropped. `welded` joints become fixed at their rest pose.
absl::StatusOr<Owned<mjModel>> CompileScene(const v1::TaskBundle& bundle, const mjSpec* makers,
                                            const v1::Physics& physics, const GroundLayout& ground,
                                            std::span<const JointSpec> welded);

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_SCENE_H_
