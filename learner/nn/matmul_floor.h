#ifndef STRIDE_LEARNER_NN_MATMUL_FLOOR_H_
#define STRIDE_LEARNER_NN_MATMUL_FLOOR_H_

#include "stride/v1/checkpoint.pb.h"

namespace stride {
// The wall time that an update's matrix products alone take, for each step of the batch.
double MatmulFloorS(const v1::Checkpoint& state, const v1::TensorSpec& shape);
}  // namespace stride

#endif  // STRIDE_LEARNER_NN_MATMUL_FLOOR_H_
