#ifndef STRIDE_ACTOR_PHYSICS_BATCHED_BATCHED_ENGINE_H_
#define STRIDE_ACTOR_PHYSICS_BATCHED_BATCHED_ENGINE_H_

#include <memory>

#include "actor/physics/engine.h"

namespace stride {

// MuJoCo's step in single precision, with one robot in each SIMD lane, for the widest vectors that
// this CPU has. The robot must be one that WhyNotBatched accepts.
std::unique_ptr<Engine> MakeBatchedEngine(std::shared_ptr<const RobotModel> robot);

}  // namespace stride

#endif  // STRIDE_ACTOR_PHYSICS_BATCHED_BATCHED_ENGINE_H_
