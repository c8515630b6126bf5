#ifndef STRIDE_LEARNER_RUN_RUN_FOLDER_H_
#define STRIDE_LEARNER_RUN_RUN_FOLDER_H_

#include <functional>
#include <string>
#include <vector>

#include "common/base/files.h"
#include "common/base/sealed_file.h"
#include "stride/v1/checkpoint.pb.h"

namespace stride {

inline constexpr FileKind kCheckpointFile{"checkpoint", "STRIDECK", 2, size_t{2} << 30};

// Tells the user something that does not stop the work.
using Notify = std::function<void(const std::string&)>;

inline Path FinalPolicyPath(const Path& run) { return run / "policies" / "final.policy"; }
inline Path LatestPolicyPath(const Path& run) { return run / "policies" / "latest.policy"; }
inline Path MetricsPath(const Path& run) { return run / "metrics.csv"; }

inline Path FailedItemPath(const Path& run) { return run / "failed-item.pb"; }

inline std::string RunName(const Path& run) {
  return std::filesystem::weakly_canonical(run / ".").filename();
}

// Oldest first.
std::vector<Path> CheckpointsIn(const Path& run);

// A run has checkpoints, or if they were deleted, policies.
absl::Status CheckIsRun(const Path& run);
// The newest checkpoint that is whole. Says which it passed over. Changes nothing.
absl::StatusOr<v1::Checkpoint> LoadRun(const Path& run, const Notify& notify);

// The right to write a run's folder, which one process at a time can have.
class RunFolder {
 public:
  // Creates the folder if needed. Refuses one that holds files but no checkpoint.
  static absl::StatusOr<RunFolder> Lock(const Path& path);

  const Path& path() const { return path_; }
  bool HasRun() const { return !CheckpointsIn(path_).empty(); }

  // The task and robot as files that `stride train` can read.
  absl::Status WriteTask(const v1::TaskBundle& bundle) const;

  // Prunes older checkpoints only once this one is on disk.
  absl::Status WriteCheckpoint(const v1::Checkpoint& state) const;

 private:
  RunFolder(Path path, Descriptor lock) : path_(std::move(path)), lock_(std::move(lock)) {}

  Path path_;
  Descriptor lock_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_RUN_RUN_FOLDER_H_
