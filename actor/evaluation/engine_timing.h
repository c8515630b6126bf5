#ifndef STRIDE_ACTOR_EVALUATION_ENGINE_TIMING_H_
#define STRIDE_ACTOR_EVALUATION_ENGINE_TIMING_H_

#include <memory>

#include "actor/env/compiled_task.h"
#include "common/policy/network.h"

namespace stride {

// Microseconds for one physics step of one robot.
struct EngineTimes {
  double mj_step_us, batched_us;
};

// Times both engines in turns, for about this long each, on the task's episodes with all curricula
// at their last stage and the network's actions and noise. The task must train on the batched
// engine. MuJoCo has one robot, which stays in the cache, and only its mj_step is counted.
EngineTimes TimeEngines(const std::shared_ptr<const CompiledTask>& compiled, const Network& network,
                        double seconds);

}  // namespace stride

#endif  // STRIDE_ACTOR_EVALUATION_ENGINE_TIMING_H_
