#ifndef STRIDE_ACTOR_ENV_RANDOMIZATION_H_
#define STRIDE_ACTOR_ENV_RANDOMIZATION_H_

#include "actor/physics/mujoco/mujoco_scene.h"
#include "common/base/random.h"

namespace stride {

// A Range or a Factor.
double Draw(const auto& range, Random& random) { return random.Uniform(range.min(), range.max()); }

// Draws a body, ground, motors and sensors from the nominal ones into the simulator and the state.
void DrawRobot(const v1::Randomization& ranges, Random& random, MujocoScene* simulator,
               v1::SimulationState* state);

// Draws the pose and velocity that an episode starts with into the simulator.
void DrawStart(const v1::Randomization& ranges, const v1::Episode& episode, double home_x_m,
               Random& random, MujocoScene* simulator);

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_RANDOMIZATION_H_
