#ifndef STRIDE_ACTOR_EVALUATION_GAIT_SKETCH_H_
#define STRIDE_ACTOR_EVALUATION_GAIT_SKETCH_H_

#include "actor/evaluation/task_review.h"

namespace stride {

// Compares what a sketch of a good walk earns with the same steps on the spot, and with standing.
Finding ReviewIncentive(const std::shared_ptr<const CompiledTask>& compiled,
                        const std::optional<v1::Levels>& levels);

}  // namespace stride

#endif  // STRIDE_ACTOR_EVALUATION_GAIT_SKETCH_H_
