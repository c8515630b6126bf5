#include "services/training/run_setup.h"

#include "actor/worker.h"
#include "common/task/schema.h"
#include "common/task/task_loader.h"
#include "common/task/yaml_reader.h"
#include "learner/nn/compute.h"
#include "learner/nn/ppo.h"
#include "learner/run/run_state.h"
#include "services/platform/build_id.h"
#include "services/platform/process.h"
#include "services/platform/resolve_names.h"

namespace stride {

namespace {

namespace fs = std::filesystem;

std::string TaskOf(const RunOptions& options) {
  return options.task.empty() ? "x2-walk" : options.task;
}

// runs/NAME, runs/NAME-2 and so on: the first that is free, or for resuming the last that is not.
Path FolderOf(const RunOptions& options) {
  if (!options.out.empty()) return options.out;
  // An imported robot's task is named by its folder.
  const Path task = std::filesystem::absolute(TaskOf(options)).lexically_normal();
  const std::string first =
      Path("runs") / (task.stem() == "task" ? task.parent_path().filename() : task.stem());
  if (options.resume == Resume::kIfThere) return first;
  Path last = first, next = first;
  std::error_code ignored;
  for (int n = 2; fs::exists(next, ignored); ++n)
    last = std::exchange(next, absl::StrCat(first, "-", n));
  return options.resume == Resume::kAlways ? last : next;
}

// What makes the same weights again. It names files without their folders, which are private.
std::string CommandOf(const RunOptions& options, const v1::Compute& compute) {
  const auto file = [](const std::string& path) {
    return ShellWord(Path(path).filename().string());
  };
  std::string command = "stride train " + file(TaskOf(options));
  for (const std::string& setting : options.settings) {
    absl::StrAppend(
        &command, " --set ",
        setting.starts_with("robot=") ? "robot=" + file(setting.substr(6)) : ShellWord(setting));
  }
  if (!options.from.empty()) absl::StrAppend(&command, " --from ", file(options.from));
  absl::StrAppend(&command, " --threads ", compute.threads(), " --precision ", compute.precision(),
                  " --device ", compute.device());
  return AsUtf8(command);
}

absl::Status CheckStart(const v1::PolicyInterface& from, const v1::PolicyInterface& task) {
  const auto same = [](const auto& a, const auto& b) { return Serialize(a) == Serialize(b); };
  if (!std::ranges::equal(from.joints(), task.joints(), {}, &v1::PolicyJoint::name,
                          &v1::PolicyJoint::name) ||
      !std::ranges::equal(from.inputs(), task.inputs(), same) || from.history() != task.history()) {
    return Invalid("--from: its joints, inputs or history are not the task's");
  }
  return absl::OkStatus();
}

absl::StatusOr<OpenedRun> Begin(const RunOptions& options, const Path& path) {
  ABSL_ASSIGN_OR_RETURN(auto compiled, CompileTask(TaskOf(options), options.settings));
  std::shared_ptr<const Policy> from;
  if (!options.from.empty()) {
    ABSL_ASSIGN_OR_RETURN(from, FindPolicy(options.from));
    ABSL_RETURN_IF_ERROR(CheckStart(from->interface(), compiled->shape.interface()));
  }
  v1::Checkpoint state;
  *state.mutable_bundle() = compiled->bundle;
  state.mutable_compute()->set_threads(1);
  state.mutable_compute()->set_device("cpu");
  state.mutable_compute()->MergeFrom(options.compute);
  ABSL_ASSIGN_OR_RETURN(*state.mutable_compute(), ResolveCompute(state.compute()));
  state.set_command(CommandOf(options, state.compute()));
  state.set_stride_version(kBuildId);
  ABSL_ASSIGN_OR_RETURN(*state.mutable_probe_sha256(), ProbeSha256(compiled));
  ABSL_ASSIGN_OR_RETURN(auto algorithm, MakePpo(state, compiled->shape,
                                                from ? &from->description().network() : nullptr));
  StartRun(*algorithm, &state);

  ABSL_ASSIGN_OR_RETURN(RunFolder folder, RunFolder::Lock(path));
  if (folder.HasRun()) {
    return absl::AlreadyExistsError(absl::StrCat(
        path.string(),
        ": holds a run already; add --resume to go on with it, or choose another --out"));
  }
  ABSL_RETURN_IF_ERROR(folder.WriteTask(state.bundle()));
  return OpenedRun{std::move(folder), std::move(compiled), std::move(state), std::move(algorithm)};
}

// A run goes on with the task it stored. Asking for another is a mistake, not a change.
absl::Status CheckSameTask(const RunOptions& options, v1::TaskBundle stored) {
  if (options.task.empty() && options.settings.empty()) return absl::OkStatus();
  if (!options.task.empty() && options.task != stored.name() &&
      AsUtf8(Path(options.task).stem().string()) != stored.name()) {
    return Invalid("this is a run of ", Quoted(stored.name()), ", not of ", Quoted(options.task));
  }
  // With the keys and parameters that are newer than the run at their defaults.
  Diagnostics diagnostics;
  Complete(stored.mutable_task(), "", &diagnostics);
  ABSL_ASSIGN_OR_RETURN(const auto completed, CompiledTask::Create(stored));
  stored = completed->bundle;
  const auto today = CompileTask(TaskOf(options), options.settings);
  if (today.ok() && Serialize((*today)->bundle) == Serialize(stored)) return absl::OkStatus();
  v1::TaskBundle changed = stored;
  for (const std::string& setting : options.settings)
    MergeSetting(setting, changed.mutable_task(), &diagnostics);
  changed.mutable_task()->set_robot(stored.task().robot());
  Complete(changed.mutable_task(), "", &diagnostics);
  ABSL_RETURN_IF_ERROR(diagnostics.ToStatus());
  ABSL_ASSIGN_OR_RETURN(const auto asked, CompiledTask::Create(changed, diagnostics));
  if (Serialize(asked->bundle) != Serialize(stored)) {
    return Invalid("--seed and --set cannot change a run; start a new one --from it instead");
  }
  if (!options.task.empty()) {
    Say(absl::StrCat("the run's own task differs from ", options.task,
                     ", and is the one in force"));
  }
  return absl::OkStatus();
}

absl::StatusOr<OpenedRun> Continue(const RunOptions& options, const Path& path) {
  if (CheckpointsIn(path).empty()) return LoadRun(path, Say).status();
  ABSL_ASSIGN_OR_RETURN(RunFolder folder, RunFolder::Lock(path));
  ABSL_ASSIGN_OR_RETURN(v1::Checkpoint state, LoadRun(path, Say));
  ABSL_RETURN_IF_ERROR(At(path.string(), CheckSameTask(options, state.bundle())));
  ABSL_ASSIGN_OR_RETURN(auto compiled, CompiledTask::Create(state.bundle()));
  v1::Compute compute = state.compute();
  compute.MergeFrom(options.compute);
  ABSL_ASSIGN_OR_RETURN(compute, ResolveCompute(compute));
  ABSL_ASSIGN_OR_RETURN(const std::string probe, ProbeSha256(compiled));
  if (state.not_reproducible().empty() &&
      (Serialize(compute) != Serialize(state.compute()) || probe != state.probe_sha256())) {
    state.set_not_reproducible(
        "it was resumed with other threads, precision, device, CPU or build");
    Say("this run is no longer reproducible: " + state.not_reproducible());
  }
  *state.mutable_compute() = compute;
  ABSL_ASSIGN_OR_RETURN(auto algorithm, MakePpo(state, compiled->shape));
  Say(absl::StrCat("resuming ", path.string(), " at ", StepsOf(state), " steps"));
  return OpenedRun{std::move(folder), std::move(compiled), std::move(state), std::move(algorithm)};
}

}  // namespace

absl::StatusOr<OpenedRun> OpenRun(const RunOptions& options) {
  const Path path = FolderOf(options);
  const bool resume = options.resume == Resume::kAlways ||
                      (options.resume == Resume::kIfThere && !CheckpointsIn(path).empty());
  return resume ? Continue(options, path) : Begin(options, path);
}

}  // namespace stride
