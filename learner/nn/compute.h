#ifndef STRIDE_LEARNER_NN_COMPUTE_H_
#define STRIDE_LEARNER_NN_COMPUTE_H_

#include "common/base/status.h"
#include "stride/v1/checkpoint.pb.h"

namespace stride {

// Fills in the precision if it is empty, and refuses a device that this build or machine lacks.
absl::StatusOr<v1::Compute> ResolveCompute(v1::Compute compute);

}  // namespace stride

#endif  // STRIDE_LEARNER_NN_COMPUTE_H_
