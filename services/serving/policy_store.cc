#include "services/serving/policy_store.h"

#include <sys/stat.h>

#include "common/policy/trained_ranges.h"
#include "services/serving/releases.h"

namespace stride {

namespace {

constexpr size_t kRecentKept = 32;

std::string StampOf(const Path& file) {
  struct stat facts{};
  if (stat(file.c_str(), &facts) != 0) return "";
  return absl::StrCat(facts.st_ino, " ", facts.st_size, " ", facts.st_mtim.tv_sec, ".",
                      facts.st_mtim.tv_nsec);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Policy>> PolicyStore::Get(const v1::PolicyChoice& choice) {
  const absl::MutexLock lock(mutex_);
  if (choice.newest()) {
    Refresh(LatestPolicyPath(run_), [&] { return Policy::Load(LatestPolicyPath(run_)); }, &newest_);
    if (newest_.policy == nullptr) return absl::NotFoundError("the run has no policy yet");
    return newest_.policy;
  }
  Refresh(ReleaseHistoryPath(run_), [&] { return LoadOffered(""); }, &released_);
  if (!choice.has_sha256()) {
    if (released_.policy == nullptr)
      return absl::NotFoundError("no policy is released: use `stride release`");
    return released_.policy;
  }
  if (released_.policy != nullptr && released_.policy->sha256() == choice.sha256())
    return released_.policy;
  const auto recent = std::ranges::find(recent_, choice.sha256(), &Policy::sha256);
  if (recent != recent_.end()) return *recent;
  if (Loaded earlier = LoadOffered(choice.sha256()); !run_.empty() && earlier.ok()) return earlier;
  return absl::NotFoundError("this server has no policy with that checksum");
}

PolicyStore::Loaded PolicyStore::LoadOffered(std::string sha256) const {
  ABSL_ASSIGN_OR_RETURN(const std::vector<ReleaseEntry> history, ReleaseHistory(run_));
  if (history.empty()) return absl::NotFoundError("the history is empty");
  if (sha256.empty()) sha256 = history.back().sha256;
  ABSL_ASSIGN_OR_RETURN(auto policy, LoadRelease(run_, sha256));
  const bool forced = std::ranges::any_of(history, [&](const ReleaseEntry& entry) {
    return entry.sha256 == sha256 && entry.how == kForced;
  });
  ABSL_RETURN_IF_ERROR(forced || allow_unproven_ ? absl::OkStatus()
                                                 : CheckProven(policy->description().verdict(),
                                                               "`stride serve --allow-unproven`"));
  return policy;
}

void PolicyStore::Refresh(const Path& file, const std::function<Loaded()>& load, Slot* slot) {
  if (run_.empty()) return;
  const std::string stamp = StampOf(file);
  if (std::exchange(slot->stamp, stamp) == stamp) return;
  const Loaded loaded = load();
  if (!loaded.ok())
    return notify_(
        absl::StrCat("refused a policy; the last good one stays: ", loaded.status().message()));
  slot->policy = *loaded;
  recent_.push_back(*loaded);
  if (recent_.size() > kRecentKept) recent_.pop_front();
}

}  // namespace stride
