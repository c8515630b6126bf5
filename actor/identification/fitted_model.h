#ifndef STRIDE_ACTOR_IDENTIFICATION_FITTED_MODEL_H_
#define STRIDE_ACTOR_IDENTIFICATION_FITTED_MODEL_H_

#include "actor/identification/log_player.h"

namespace stride {

// The bundle's robot as LogPlayer needs it: whole, at 500 Hz, and touching nothing.
absl::StatusOr<std::shared_ptr<const RobotModel>> HangingRobot(v1::TaskBundle bundle,
                                                               Diagnostics* diagnostics);

// The MJCF with these joints' rotor inertias, damping and friction, and otherwise as it was.
absl::StatusOr<std::string> WithMotors(const std::string& mjcf, const RobotModel& robot,
                                       const MotorModel& motors);

}  // namespace stride

#endif  // STRIDE_ACTOR_IDENTIFICATION_FITTED_MODEL_H_
