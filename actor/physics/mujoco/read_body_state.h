#ifndef STRIDE_ACTOR_PHYSICS_MUJOCO_READ_BODY_STATE_H_
#define STRIDE_ACTOR_PHYSICS_MUJOCO_READ_BODY_STATE_H_

#include "actor/physics/body_state.h"
#include "actor/physics/mujoco/mujoco_scene.h"

namespace stride {

// Fills all but torques and work, right after a physics step. Contacts are that step's; positions
// are brought up to its end.
void ReadBodyState(const MujocoScene& simulator, BodyState* truth);

}  // namespace stride

#endif  // STRIDE_ACTOR_PHYSICS_MUJOCO_READ_BODY_STATE_H_
