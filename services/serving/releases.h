// A run's released policies. releases/history lists their checksums, and robots get the last.
#ifndef STRIDE_SERVICES_SERVING_RELEASES_H_
#define STRIDE_SERVICES_SERVING_RELEASES_H_

#include <memory>
#include <string>
#include <vector>

#include "services/evaluation/subject.h"

namespace stride {

inline Path ReleaseHistoryPath(const Path& run) { return run / "releases" / "history"; }

inline constexpr std::string_view kTested = "tested", kForced = "forced", kUnrecorded = "-";

// Format 1 did not record when or how.
struct ReleaseEntry {
  std::string sha256, date{kUnrecorded}, how{kUnrecorded};
};

// Oldest first; empty if nothing has been released.
absl::StatusOr<std::vector<ReleaseEntry>> ReleaseHistory(const Path& run);
// Any policy that has ever been released, even if rolled back since.
absl::StatusOr<std::shared_ptr<const Policy>> LoadRelease(const Path& run,
                                                          const std::string& sha256);

// Both return the checksum of what robots now get. A null `policy` is the run's final one. Unless
// forced, it must be one that the run's robots would take, and it is released with a fresh verdict.
absl::StatusOr<std::string> Release(const Path& run, std::shared_ptr<const Policy> policy,
                                    bool force, const ModelChoice& model = {});
absl::StatusOr<std::string> RollBack(const Path& run);

}  // namespace stride

#endif  // STRIDE_SERVICES_SERVING_RELEASES_H_
