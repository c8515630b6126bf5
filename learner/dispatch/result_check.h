#ifndef STRIDE_LEARNER_DISPATCH_RESULT_CHECK_H_
#define STRIDE_LEARNER_DISPATCH_RESULT_CHECK_H_

#include "common/base/status.h"
#include "stride/v1/rollout.pb.h"
#include "stride/v1/task.pb.h"

namespace stride {

// Whether a result answers this item with the right version, shapes and finite values. One that
// passes is safe to learn from, whoever sent it.
absl::Status CheckResult(const v1::Task& task, const v1::TensorSpec& shape,
                         const v1::WorkItem& item, const v1::WorkResult& result);

// No valid result, item or set of weights of this task is longer.
size_t MaxMessageBytes(const v1::Task& task, const v1::TensorSpec& shape);

}  // namespace stride

#endif  // STRIDE_LEARNER_DISPATCH_RESULT_CHECK_H_
