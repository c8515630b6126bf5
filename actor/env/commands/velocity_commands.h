// Where velocity commands come from in training.
#ifndef STRIDE_ACTOR_ENV_COMMANDS_VELOCITY_COMMANDS_H_
#define STRIDE_ACTOR_ENV_COMMANDS_VELOCITY_COMMANDS_H_

#include "common/base/random.h"
#include "stride/v1/environment.pb.h"
#include "stride/v1/task.pb.h"

namespace stride {

void DrawCommand(const v1::Commands& config, Random& random, v1::EnvironmentState* state);

// In heading mode, sets the yaw rate that turns the robot toward its heading.
void Steer(const v1::Commands& config, double yaw_rad, v1::EnvironmentState* state);

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_COMMANDS_VELOCITY_COMMANDS_H_
