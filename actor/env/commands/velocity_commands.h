// Where velocity commands come from in training.
#ifndef STRIDE_ACTOR_ENV_COMMANDS_VELOCITY_COMMANDS_H_
#define STRIDE_ACTOR_ENV_COMMANDS_VELOCITY_COMMANDS_H_

#include <optional>

#include "common/base/random.h"
#include "common/policy/sensor_frame.h"
#include "stride/v1/task.pb.h"

namespace stride {

struct DrawnCommand {
  Command command;
  // In heading mode, where the robot is to face.
  std::optional<double> heading_rad;
};

DrawnCommand DrawCommand(const v1::Commands& config, Random random);

// The yaw rate that turns a robot toward its heading.
double SteeringRadPerS(const v1::Heading& config, double heading_rad, double yaw_rad);

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_COMMANDS_VELOCITY_COMMANDS_H_
