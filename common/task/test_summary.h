#ifndef STRIDE_COMMON_TASK_TEST_SUMMARY_H_
#define STRIDE_COMMON_TASK_TEST_SUMMARY_H_

#include <span>

#include "stride/v1/evaluation.pb.h"

namespace stride {

// The measures of a test: of all its episodes, and of each band or footstep mode.
v1::TestSummary Summarize(std::span<const v1::EpisodeMeasures> episodes);

}  // namespace stride

#endif  // STRIDE_COMMON_TASK_TEST_SUMMARY_H_
