#include "services/evaluation/judge.h"

#include "common/task/task_loader.h"
#include "common/task/walk_verdict.h"
#include "services/evaluation/local_runner.h"
#include "services/platform/process.h"

namespace stride {

absl::StatusOr<std::shared_ptr<const Policy>> Judged(const Policy& policy, ModelChoice model) {
  constexpr uint64_t kSeed = 1000003;
  ABSL_ASSIGN_OR_RETURN(Subject subject, Subject::Of(policy, model));
  if (model.file.empty() && !subject.WholeRobot().empty()) {
    model.file = subject.WholeRobot();
    ABSL_ASSIGN_OR_RETURN(subject, Subject::Of(policy, model));
  }
  const v1::PolicyVerdict& before = policy.description().verdict();
  if (!before.passes() && !before.model().empty() && subject.ModelName().empty())
    return absl::FailedPreconditionError(
        absl::StrCat("this policy failed on ", Quoted(before.model()),
                     ", so give the model to test it on with --model"));
  for (const std::string& note : subject.Notes()) Say(note);
  ABSL_ASSIGN_OR_RETURN(const Evaluation tested,
                        Evaluate(subject, subject.tests().WalkTest({}, kSeed), kTestEpisodes));
  v1::PolicyVerdict verdict = ForPolicyFile(tested.verdict);
  verdict.set_model(AsUtf8(subject.ModelName()));
  return policy.WithVerdict(verdict);
}

}  // namespace stride
