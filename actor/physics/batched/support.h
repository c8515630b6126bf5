#ifndef STRIDE_ACTOR_PHYSICS_BATCHED_SUPPORT_H_
#define STRIDE_ACTOR_PHYSICS_BATCHED_SUPPORT_H_

#include <string>

#include "actor/model/robot_model.h"

namespace stride {

// What in this model the batched engine cannot do exactly as MuJoCo does; or nothing.
std::string WhyNotBatched(const RobotModel& robot);

}  // namespace stride

#endif  // STRIDE_ACTOR_PHYSICS_BATCHED_SUPPORT_H_
