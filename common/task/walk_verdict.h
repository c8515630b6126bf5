// What counts as walking.
#ifndef STRIDE_COMMON_TASK_WALK_VERDICT_H_
#define STRIDE_COMMON_TASK_WALK_VERDICT_H_

#include <span>

#include "stride/v1/evaluation.pb.h"

namespace stride {

// `summaries` has the walk test first, then none or all of the task's trials in name order. Each
// failure starts with its band, mode or trial and a colon, and the worst of each comes first.
v1::Verdict Judge(const v1::Evaluation& evaluation, std::span<const v1::TestSummary> summaries);

// The first failure of each band, mode or trial.
std::vector<std::string> WorstFailures(std::vector<std::string> failures);
inline std::vector<std::string> WorstFailures(const v1::Verdict& verdict) {
  return WorstFailures({verdict.failures().begin(), verdict.failures().end()});
}

v1::PolicyVerdict ForPolicyFile(const v1::Verdict& verdict);

bool IsBetter(const v1::Verdict& a, const v1::Verdict& b);

}  // namespace stride

#endif  // STRIDE_COMMON_TASK_WALK_VERDICT_H_
