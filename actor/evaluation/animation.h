#ifndef STRIDE_ACTOR_EVALUATION_ANIMATION_H_
#define STRIDE_ACTOR_EVALUATION_ANIMATION_H_

#include "actor/env/compiled_task.h"
#include "common/policy/network.h"
#include "stride/v1/evaluation.pb.h"

namespace stride {

// One test episode, up to its end or a fall: on level ground at the middle forward command, or
// with footsteps up the task's highest stairs if it has any.
absl::StatusOr<v1::Animation> RecordAnimation(const std::shared_ptr<const CompiledTask>& compiled,
                                              const Network& network, double length_s);

}  // namespace stride

#endif  // STRIDE_ACTOR_EVALUATION_ANIMATION_H_
