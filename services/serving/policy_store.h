#ifndef STRIDE_SERVICES_SERVING_POLICY_STORE_H_
#define STRIDE_SERVICES_SERVING_POLICY_STORE_H_

#include <map>
#include <memory>
#include <string>

#include "absl/synchronization/mutex.h"
#include "common/policy/policy.h"
#include "learner/run/run_folder.h"
#include "stride/v1/policy_service.pb.h"

namespace stride {

// The policies that a server offers. It looks at the run's files when asked, and if one has gone
// bad says so once and keeps the last good policy. Thread-safe.
class PolicyStore {
 public:
  // A release that has not passed its test is offered only if it was forced, or with
  // `allow_unproven`.
  PolicyStore(Path run, Notify notify, bool allow_unproven = false)
      : run_(std::move(run)), notify_(std::move(notify)), allow_unproven_(allow_unproven) {}
  // Offers this policy alone, as both released and newest.
  explicit PolicyStore(const std::shared_ptr<const Policy>& policy)
      : released_{policy}, newest_{policy} {}

  absl::StatusOr<std::shared_ptr<const Policy>> Get(const v1::PolicyChoice& choice);

  // Empty for a single policy.
  const Path& run() const { return run_; }

 private:
  struct Slot {
    std::shared_ptr<const Policy> policy;
    // Of the file that was last read for it.
    std::string stamp{};
  };
  using Loaded = absl::StatusOr<std::shared_ptr<const Policy>>;

  // The release with this checksum, or with none the present one.
  Loaded LoadOffered(std::string sha256) const;
  void Refresh(const Path& file, const std::function<Loaded()>& load, Slot* slot)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Path run_;
  const Notify notify_;
  const bool allow_unproven_ = false;
  absl::Mutex mutex_;
  Slot released_ ABSL_GUARDED_BY(mutex_), newest_ ABSL_GUARDED_BY(mutex_);
  // So that a robot can reopen its session on weights that have been superseded.
  std::deque<std::shared_ptr<const Policy>> recent_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace stride

#endif  // STRIDE_SERVICES_SERVING_POLICY_STORE_H_
