#include "services/serving/releases.h"

#include <fcntl.h>
#include <sys/file.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "common/policy/trained_ranges.h"
#include "common/task/diagnostics.h"
#include "learner/run/run_folder.h"
#include "services/evaluation/judge.h"

namespace stride {

namespace {

constexpr std::string_view kHeader = "stride releases 2", kFirstHeader = "stride releases 1";

bool IsSha256(std::string_view text) {
  return text.size() == 64 && std::ranges::all_of(text, absl::ascii_isxdigit);
}

Path ReleasePath(const Path& run, const std::string& sha256) {
  return run / "releases" / (sha256 + ".policy");
}

// Changes the history while holding a lock that other processes respect.
absl::StatusOr<std::string> Edit(
    const Path& run, const std::function<absl::Status(std::vector<ReleaseEntry>&)>& change) {
  ABSL_RETURN_IF_ERROR(CheckIsRun(run));
  ABSL_RETURN_IF_ERROR(MakeFolders(run / "releases"));
  const Descriptor lock(open((run / "releases/lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0644));
  if (!lock || flock(lock.get(), LOCK_EX) != 0) return FileError(run / "releases/lock");
  ABSL_ASSIGN_OR_RETURN(std::vector<ReleaseEntry> history, ReleaseHistory(run));
  ABSL_RETURN_IF_ERROR(change(history));
  std::string text = absl::StrCat(kHeader, "\n");
  for (const auto& [sha256, date, how] : history)
    absl::StrAppend(&text, sha256, " ", date, " ", how, "\n");
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(ReleaseHistoryPath(run), text));
  return history.back().sha256;
}

// A robot matches joints by name, and refuses a policy that lacks one of its own.
absl::Status CheckSameRobot(const v1::PolicyInterface& policy, const v1::PolicyInterface& run) {
  if (policy.robot() != run.robot())
    return Invalid("the policy is for the robot ", Quoted(policy.robot()), ", and the run for ",
                   Quoted(run.robot()));
  const auto names = [](const v1::PolicyInterface& interface) {
    std::set<std::string> all;
    for (const auto* joints : {&interface.joints(), &interface.frozen_joints()}) {
      for (const v1::PolicyJoint& joint : *joints) all.insert(joint.name());
    }
    return all;
  };
  std::vector<std::string> unshared;
  std::ranges::set_symmetric_difference(names(policy), names(run), std::back_inserter(unshared));
  return unshared.empty() ? absl::OkStatus()
                          : Invalid("only one of the policy and the run's robot has these joints: ",
                                    absl::StrJoin(unshared, ", "));
}

}  // namespace

absl::StatusOr<std::vector<ReleaseEntry>> ReleaseHistory(const Path& run) {
  const auto text = ReadFile(ReleaseHistoryPath(run), 16 << 20);
  std::vector<ReleaseEntry> history;
  if (absl::IsNotFound(text.status())) return history;
  ABSL_RETURN_IF_ERROR(text.status());
  const std::vector<std::string> lines =
      absl::StrSplit(*text, absl::ByAnyChar("\r\n"), absl::SkipEmpty());
  const absl::Status damaged =
      absl::DataLossError(ReleaseHistoryPath(run).string() + ": damaged, or of a newer format");
  if (lines.empty() || (lines[0] != kHeader && lines[0] != kFirstHeader)) return damaged;
  for (const std::string& line : std::span(lines).subspan(1)) {
    std::vector<std::string> words = absl::StrSplit(line, ' ');
    if (words.size() != (lines[0] == kHeader ? 3 : 1) || !IsSha256(words[0])) return damaged;
    words.resize(3, std::string(kUnrecorded));
    history.push_back({words[0], words[1], words[2]});
  }
  return history;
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
  ABSL_RETURN_IF_ERROR(CheckIsRun(run));
  ABSL_ASSIGN_OR_RETURN(const auto own, Policy::Load(FinalPolicyPath(run)));
  if (policy == nullptr) policy = own;
  if (!force) {
    ABSL_RETURN_IF_ERROR(CheckSameRobot(policy->interface(), own->interface()));
    ABSL_ASSIGN_OR_RETURN(policy, Judged(*policy, model));
    const v1::PolicyVerdict& verdict = policy->description().verdict();
    std::vector<std::string> reasons(verdict.failures().begin(), verdict.failures().end());
    if (const absl::Status stands = CheckStands(policy->description().trained()); !stands.ok())
      reasons.emplace_back(stands.message());
    if (!reasons.empty())
      return absl::AbortedError(
          absl::StrCat("not released: ", absl::StrJoin(reasons, "; "), ". --force overrides this"));
  }
  return Edit(run, [&](std::vector<ReleaseEntry>& history) {
    if (!history.empty() && history.back().sha256 == policy->sha256()) history.pop_back();
    history.push_back({policy->sha256(),
                       absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::Now(), absl::UTCTimeZone()),
                       std::string(force ? kForced : kTested)});
    return WriteFileAtomically(ReleasePath(run, policy->sha256()), policy->bytes());
  });
}

absl::StatusOr<std::string> RollBack(const Path& run) {
  return Edit(run, [&](std::vector<ReleaseEntry>& history) -> absl::Status {
    if (history.size() < 2)
      return absl::FailedPreconditionError("there is no earlier release to go back to");
    history.pop_back();
    ABSL_ASSIGN_OR_RETURN(const auto earlier, LoadRelease(run, history.back().sha256));
    // A server would refuse it, and go on offering the policy that is being withdrawn.
    return history.back().how == kForced
               ? absl::OkStatus()
               : At("the release before", CheckProven(earlier->description().verdict(),
                                                      "releasing its file with --force"));
  });
}

}  // namespace stride
