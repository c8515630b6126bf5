#include "learner/run/run_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include "absl/strings/str_format.h"
#include "common/task/yaml_writer.h"
#include "learner/run/run_state.h"

namespace stride {

namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLockName = "learner.lock";

absl::StatusOr<v1::Checkpoint> LoadCheckpoint(const Path& path) {
  ABSL_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, kCheckpointFile.max_bytes));
  v1::Checkpoint state;
  ABSL_RETURN_IF_ERROR(At(path.string(), Unseal(kCheckpointFile, bytes, &state)));
  ABSL_RETURN_IF_ERROR(At(path.string(), CheckRunState(state)));
  Migrate(FormatVersionOf(bytes), &state);
  return state;
}

// A learner writes its first checkpoint before any of these has anything in it.
bool HoldsResults(const Path& run) {
  std::error_code ignored;
  return std::ranges::any_of(
      std::array{run / "policies", run / "releases", MetricsPath(run)},
      [&](const Path& path) { return fs::exists(path, ignored) && !fs::is_empty(path, ignored); });
}

bool HoldsForeignFiles(const Path& path) {
  std::error_code ignored;
  if (fs::exists(path / kLockName, ignored) || !CheckpointsIn(path).empty()) return false;
  // A new volume has lost+found.
  return std::ranges::any_of(fs::directory_iterator(path, ignored), [](const auto& entry) {
    return entry.path().filename() != "lost+found";
  });
}

}  // namespace

std::vector<Path> CheckpointsIn(const Path& run) {
  std::vector<Path> paths;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(run / "checkpoints", ignored)) {
    if (entry.path().extension() == ".checkpoint") paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

absl::Status CheckIsRun(const Path& run) {
  std::error_code ignored;
  if (!CheckpointsIn(run).empty() || fs::exists(FinalPolicyPath(run), ignored))
    return absl::OkStatus();
  return absl::NotFoundError(
      absl::StrCat(run.string(), ": not a run: it has no checkpoints and no policies"));
}

absl::StatusOr<v1::Checkpoint> LoadRun(const Path& run, const Notify& notify) {
  std::vector<Path> paths = CheckpointsIn(run);
  if (paths.empty()) {
    ABSL_RETURN_IF_ERROR(CheckIsRun(run));
    return absl::NotFoundError(absl::StrCat(run.string(),
                                            ": its checkpoints are gone. Its policies can still be "
                                            "used, and trained further with --from"));
  }
  for (;; paths.pop_back()) {
    auto state = LoadCheckpoint(paths.back());
    if (!absl::IsDataLoss(state.status()) || paths.size() == 1) return state;
    notify(absl::StrCat(state.status().message(), "; trying the checkpoint before it"));
  }
}

absl::StatusOr<RunFolder> RunFolder::Lock(const Path& path) {
  if (CheckpointsIn(path).empty() && HoldsResults(path))
    return absl::AlreadyExistsError(absl::StrCat(
        path.string(), ": holds a run whose checkpoints are gone; choose another --out"));
  if (HoldsForeignFiles(path)) {
    return absl::AlreadyExistsError(
        absl::StrCat(path.string(), ": holds files, but no run; choose another --out"));
  }
  ABSL_RETURN_IF_ERROR(MakeFolders(path));
  Descriptor lock(open((path / kLockName).c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0644));
  if (!lock) return FileError(path / kLockName);
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return FileError(path / kLockName);
    return absl::AlreadyExistsError(
        absl::StrCat(path.string(), ": another learner is using this run"));
  }
  for (const Path& folder : {path / "checkpoints", path / "policies"}) {
    ABSL_RETURN_IF_ERROR(MakeFolders(folder));
    // What a killed learner was writing.
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
      if (entry.path().extension() == ".part") fs::remove(entry.path(), ignored);
    }
  }
  return RunFolder(path, std::move(lock));
}

absl::Status RunFolder::WriteTask(const v1::TaskBundle& bundle) const {
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(path_ / "task.yaml", ToYaml(bundle.task())));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(path_ / "robot.yaml", ToYaml(bundle.robot())));
  if (bundle.has_reference_csv()) {
    ABSL_RETURN_IF_ERROR(WriteFileAtomically(path_ / "reference.csv", bundle.reference_csv()));
  }
  return WriteFileAtomically(path_ / "robot.xml", bundle.mjcf());
}

absl::Status RunFolder::WriteCheckpoint(const v1::Checkpoint& state) const {
  const Path path = path_ / "checkpoints" / absl::StrFormat("%010d.checkpoint", state.updates());
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(path, Seal(kCheckpointFile, state)));
  // Any with a higher number is one that LoadRun passed over, and does not count as kept.
  std::vector<Path> older = CheckpointsIn(path_);
  std::erase_if(older, [&](const Path& other) { return other >= path; });
  const int keep = state.bundle().task().checkpoints().keep();
  for (int i = 0; i + keep <= std::ssize(older); ++i) {
    std::error_code ignored;
    fs::remove(older[i], ignored);
  }
  return absl::OkStatus();
}

}  // namespace stride
