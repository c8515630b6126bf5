#ifndef STRIDE_ACTOR_ENV_RANDOMIZATION_H_
#define STRIDE_ACTOR_ENV_RANDOMIZATION_H_

#include "actor/physics/engine.h"
#include "common/base/random.h"

namespace stride {

// Draws one lane's body and ground from the nominal ones.
void DrawPhysics(const RobotModel& robot, const v1::Randomization& ranges, Random random, int lane,
                 PhysicsParameters* parameters);

// Draws the pose and velocity that an episode starts with. The base is left at a height of zero.
void DrawStart(const RobotModel& robot, const v1::Randomization& ranges, Random random, int lane,
               Motion* motion);

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_RANDOMIZATION_H_
