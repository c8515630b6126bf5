#include "services/serving/releases.h"

#include <fcntl.h>
#include <sys/file.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/task/diagnostics.h"
#include "common/task/walk_verdict.h"
#include "learner/run/run_folder.h"
#include "services/evaluation/local_runner.h"

namespace stride {

namespace {

constexpr std::string_view kHeader = "stride releases 1";
// Neither the seeds that chose the policy nor `stride eval`'s default.
constexpr uint64_t kReleaseSeed = 1000003;

bool IsSha256(std::string_view text) {
  return text.size() == 64 && std::ranges::all_of(text, absl::ascii_isxdigit);
}

Path ReleasePath(const Path& run, const std::string& sha256) {
  return run / "releases" / (sha256 + ".policy");
}

// Changes the history while holding a lock that other processes respect.
absl::StatusOr<std::string> Edit(
    const Path& run, const std::function<absl::Status(std::vector<std::string>&)>& change) {
  if (CheckpointsIn(run).empty()) return absl::NotFoundError(run.string() + ": not a run");
  ABSL_RETURN_IF_ERROR(MakeFolders(run / "releases"));
  const Descriptor lock(open((run / "releases/lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0644));
  if (!lock || flock(lock.get(), LOCK_EX) != 0) return FileError(run / "releases/lock");
  ABSL_ASSIGN_OR_RETURN(std::vector<std::string> history, ReleaseHistory(run));
  ABSL_RETURN_IF_ERROR(change(history));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(
      ReleaseHistoryPath(run), absl::StrCat(kHeader, "\n", absl::StrJoin(history, "\n"), "\n")));
  return history.back();
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ReleaseHistory(const Path& run) {
  const auto text = ReadFile(ReleaseHistoryPath(run), 16 << 20);
  if (absl::IsNotFound(text.status())) return std::vector<std::string>();
  ABSL_RETURN_IF_ERROR(text.status());
  std::vector<std::string> lines =
      absl::StrSplit(*text, absl::ByAnyChar("\r\n"), absl::SkipEmpty());
  if (lines.empty() || lines[0] != kHeader ||
      !std::all_of(lines.begin() + 1, lines.end(), IsSha256)) {
    return absl::DataLossError(ReleaseHistoryPath(run).string() +
                               ": damaged, or of a newer format");
  }
  lines.erase(lines.begin());
  return lines;
}

absl::StatusOr<std::shared_ptr<const Policy>> LoadRelease(const Path& run,
                                                          const std::string& sha256) {
  if (!IsSha256(sha256)) return Invalid(Quoted(sha256), " is not a SHA-256");
  ABSL_ASSIGN_OR_RETURN(auto policy, Policy::Load(ReleasePath(run, sha256)));
  if (policy->sha256() != sha256) {
    return absl::DataLossError(ReleasePath(run, sha256).string() +
                               ": not the policy that was released");
  }
  return policy;
}

absl::StatusOr<std::string> Release(const Path& run, std::shared_ptr<const Policy> policy,
                                    bool force, const ModelChoice& model) {
  ABSL_ASSIGN_OR_RETURN(const auto own, Policy::Load(FinalPolicyPath(run)));
  if (policy == nullptr) policy = own;
  if (!force) {
    if (policy->interface().robot() != own->interface().robot()) {
      return Invalid("the policy is for the robot ", Quoted(policy->interface().robot()),
                     ", and the run for ", Quoted(own->interface().robot()));
    }
    ABSL_ASSIGN_OR_RETURN(const Subject subject, Subject::Of(*policy, model));
    ABSL_ASSIGN_OR_RETURN(
        const Evaluation tested,
        Evaluate(subject, subject.tests().WalkTest({}, kReleaseSeed), kTestEpisodes));
    const v1::Verdict& verdict = tested.verdict;
    if (!verdict.passes()) {
      return absl::AbortedError(
          absl::StrCat("not released: ", absl::StrJoin(WorstFailures(verdict), "; "),
                       ". --force overrides this"));
    }
  }
  return Edit(run, [&](std::vector<std::string>& history) {
    if (history.empty() || history.back() != policy->sha256()) history.push_back(policy->sha256());
    return WriteFileAtomically(ReleasePath(run, policy->sha256()), policy->bytes());
  });
}

absl::StatusOr<std::string> RollBack(const Path& run) {
  return Edit(run, [&](std::vector<std::string>& history) {
    if (history.size() < 2)
      return absl::FailedPreconditionError("there is no earlier release to go back to");
    history.pop_back();
    return LoadRelease(run, history.back()).status();
  });
}

}  // namespace stride
