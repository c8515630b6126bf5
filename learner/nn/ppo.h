#ifndef STRIDE_LEARNER_NN_PPO_H_
#define STRIDE_LEARNER_NN_PPO_H_

#include <memory>

#include "common/base/status.h"
#include "learner/ppo/algorithm.h"

namespace stride {

// PPO as `state` left it, or with new networks if it has none. A `start` policy, which must have
// the task's inputs and joints, gives the new actor its weights. The result is for the calling
// thread.
absl::StatusOr<std::unique_ptr<Algorithm>> MakePpo(const v1::Checkpoint& state,
                                                   const v1::TensorSpec& shape,
                                                   const v1::Network* start = nullptr);

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_PPO_H_
