#include "services/training/run_setup.h"

#include "absl/strings/match.h"
#include "actor/worker.h"
#include "common/task/schema.h"
#include "common/task/task_checks.h"
#include "common/task/task_loader.h"
#include "common/task/yaml_reader.h"
#include "learner/nn/compute.h"
#include "learner/nn/ppo.h"
#include "learner/run/run_state.h"
#include "services/platform/build_id.h"
#include "services/platform/process.h"
#include "services/platform/resolve_names.h"
#include "services/training/start_check.h"

namespace stride {

namespace {

namespace fs = std::filesystem;

std::string TaskOf(const RunOptions& options) {
  return options.task.empty() ? "x2-walk" : options.task;
}

// With no task given, an adopted policy is trained on the one that it carries.
bool BringsItsTask(const RunOptions& options, const Policy* from) {
  return options.task.empty() && from != nullptr &&
         !from->description().origin().adopted_from().empty();
}

// runs/NAME, runs/NAME-2 and so on: the first that is free, or for resuming the last that is not.
Path FolderOf(const RunOptions& options, const Policy* from) {
  if (!options.out.empty()) return options.out;
  const Path task =
      std::filesystem::absolute(BringsItsTask(options, from) ? options.from : TaskOf(options))
          .lexically_normal();
  std::string name = task.stem();
  if (const auto given = CompileTask(TaskOf(options), options.settings);
      given.ok() && !BringsItsTask(options, from))
    name = (*given)->bundle.name();
  // A task.yaml that gives no name is named by its folder.
  const std::string first =
      Path("runs") / (name == "task" ? task.parent_path().filename() : Path(name));
  if (options.resume == Resume::kIfThere) return first;
  Path last = first, next = first;
  std::error_code ignored;
  for (int n = 2; fs::exists(next, ignored); ++n)
    last = std::exchange(next, absl::StrCat(first, "-", n));
  return options.resume == Resume::kAlways ? last : next;
}

// What makes the same weights again. It names files without their folders, which are private.
std::string CommandOf(const RunOptions& options, const Policy* from, const v1::Compute& compute) {
  const auto file = [](const std::string& path) {
    return ShellWord(Path(path).filename().string());
  };
  std::string command =
      BringsItsTask(options, from) ? "stride train" : "stride train " + file(TaskOf(options));
  for (const std::string& setting : options.settings) {
    absl::StrAppend(
        &command, " --set ",
        setting.starts_with("robot=") ? "robot=" + file(setting.substr(6)) : ShellWord(setting));
  }
  if (!options.from.empty()) absl::StrAppend(&command, " --from ", file(options.from));
  absl::StrAppend(&command, " --precision ", compute.precision(), " --device ", compute.device());
  return AsUtf8(command);
}

absl::StatusOr<std::shared_ptr<const CompiledTask>> WithSettings(
    v1::TaskBundle bundle, std::span<const std::string> settings) {
  Diagnostics diagnostics;
  const std::string robot = bundle.task().robot();
  for (const std::string& setting : settings)
    MergeSetting(setting, bundle.mutable_task(), &diagnostics);
  bundle.mutable_task()->set_robot(robot);
  // Keys that are newer than the bundle get their defaults.
  Complete(bundle.mutable_task(), "", &diagnostics);
  Complete(bundle.mutable_robot(), "robot", &diagnostics);
  if (diagnostics.empty()) CheckTask(bundle, &diagnostics);
  ABSL_RETURN_IF_ERROR(diagnostics.ToStatus());
  return CompiledTask::Create(std::move(bundle), diagnostics);
}

absl::StatusOr<std::shared_ptr<const CompiledTask>> CompiledTaskFor(const RunOptions& options,
                                                                    const Policy* from) {
  if (!BringsItsTask(options, from)) return CompileTask(TaskOf(options), options.settings);
  ABSL_ASSIGN_OR_RETURN(v1::TaskBundle bundle, BundleOf(*from));
  return WithSettings(std::move(bundle), options.settings);
}

// The hash of the weights after one update on the actors' probe, which shows the learner's kernels.
absl::StatusOr<std::string> LearnerProbeSha256(const std::shared_ptr<const CompiledTask>& compiled,
                                               const v1::Compute& compute) {
  ABSL_ASSIGN_OR_RETURN(const v1::Segment segment, ProbeSegment(compiled));
  v1::Checkpoint state;
  *state.mutable_compute() = compute;
  state.mutable_compute()->set_threads(1);
  v1::Task& task = *state.mutable_bundle()->mutable_task() = compiled->bundle.task();
  task.mutable_rollout()->set_environments(segment.next_states_size());
  task.mutable_ppo()->set_epochs(1);
  task.mutable_ppo()->set_minibatches(1);
  ABSL_ASSIGN_OR_RETURN(const auto algorithm, MakePpo(state, compiled->shape));
  algorithm->Update({&segment, 1}, 0);
  return Sha256(Serialize(algorithm->Save()));
}

absl::StatusOr<OpenedRun> Begin(const RunOptions& options, const Path& path, const Policy* from) {
  ABSL_ASSIGN_OR_RETURN(auto compiled, CompiledTaskFor(options, from));
  ABSL_RETURN_IF_ERROR(from == nullptr ? absl::OkStatus() : CheckStart(*from, *compiled));
  v1::Checkpoint state;
  *state.mutable_bundle() = compiled->bundle;
  state.mutable_compute()->set_threads(UsableCores());
  state.mutable_compute()->set_device("cpu");
  state.mutable_compute()->MergeFrom(options.compute);
  ABSL_ASSIGN_OR_RETURN(*state.mutable_compute(), ResolveCompute(state.compute()));
  state.set_command(CommandOf(options, from, state.compute()));
  if (from != nullptr) state.set_started_from(from->sha256());
  state.set_stride_version(kBuildId);
  ABSL_ASSIGN_OR_RETURN(*state.mutable_probe_sha256(), ProbeSha256(compiled));
  ABSL_ASSIGN_OR_RETURN(*state.mutable_learner_probe_sha256(),
                        LearnerProbeSha256(compiled, state.compute()));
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

bool IsSameTask(const absl::StatusOr<std::shared_ptr<const CompiledTask>>& other,
                v1::TaskBundle stored) {
  if (!other.ok()) return false;
  stored.set_name((*other)->bundle.name());
  return Serialize((*other)->bundle) == Serialize(stored);
}

// A run goes on with the task it stored. Asking for another is a mistake, not a change.
absl::Status CheckSameTask(const RunOptions& options, const Path& run,
                           const v1::TaskBundle& bundle) {
  ABSL_ASSIGN_OR_RETURN(const auto completed, WithSettings(bundle, {}));
  const v1::TaskBundle& stored = completed->bundle;
  if (const Path copy = run / "task.yaml";
      fs::exists(copy) && !IsSameTask(CompileTask(copy, {}), stored)) {
    return Invalid(
        "its task.yaml, robot.yaml or robot.xml was edited, but a run cannot change. Undo the "
        "edit, or start a new run with: stride train ",
        ShellWord(copy.string()), " --from ", ShellWord(run.string()));
  }
  if (options.task.empty() && options.settings.empty()) return absl::OkStatus();
  const auto given = CompileTask(TaskOf(options), options.settings);
  if (IsSameTask(given, stored)) return absl::OkStatus();
  if (options.same_task)
    return Invalid(
        "it was trained on another version of its task; move it away, or choose another --out");
  const std::string name =
      given.ok() ? (*given)->bundle.name() : AsUtf8(Path(options.task).stem().string());
  if (!options.task.empty() && name != stored.name())
    return Invalid("this is a run of ", Quoted(stored.name()), ", not of ", Quoted(options.task));
  const auto asked = WithSettings(stored, options.settings);
  ABSL_RETURN_IF_ERROR(asked.status());
  if (!IsSameTask(asked, stored))
    return Invalid("--seed and --set cannot change a run; start a new one --from it instead");
  if (!options.task.empty())
    Say(absl::StrCat("the run's own task differs from ", options.task,
                     ", and is the one in force"));
  return absl::OkStatus();
}

// The command that began a run may be given again, as a restarted learner's is.
absl::Status CheckSameStart(const v1::Checkpoint& state, const Policy* from) {
  const bool unrecorded =
      state.started_from().empty() && absl::StrContains(state.command(), " --from ");
  if (from == nullptr || unrecorded || from->sha256() == state.started_from())
    return absl::OkStatus();
  return Invalid(
      "--from: this run did not start from that policy, and resuming cannot change its weights; "
      "choose another --out");
}

absl::StatusOr<OpenedRun> Continue(const RunOptions& options, const Path& path,
                                   const Policy* from) {
  if (CheckpointsIn(path).empty()) return LoadRun(path, Say).status();
  ABSL_ASSIGN_OR_RETURN(RunFolder folder, RunFolder::Lock(path));
  ABSL_ASSIGN_OR_RETURN(v1::Checkpoint state, LoadRun(path, Say));
  ABSL_RETURN_IF_ERROR(At(path.string(), CheckSameTask(options, path, state.bundle())));
  ABSL_RETURN_IF_ERROR(At(path.string(), CheckSameStart(state, from)));
  ABSL_ASSIGN_OR_RETURN(auto compiled, CompiledTask::Create(state.bundle()));
  v1::Compute compute = state.compute();
  compute.set_threads(UsableCores());
  compute.MergeFrom(options.compute);
  ABSL_ASSIGN_OR_RETURN(compute, ResolveCompute(compute));
  ABSL_ASSIGN_OR_RETURN(const std::string probe, ProbeSha256(compiled));
  ABSL_ASSIGN_OR_RETURN(const std::string learner_probe, LearnerProbeSha256(compiled, compute));
  if (state.not_reproducible().empty() &&
      (compute.precision() != state.compute().precision() ||
       compute.device() != state.compute().device() || probe != state.probe_sha256() ||
       learner_probe != state.learner_probe_sha256() || state.stride_version() != kBuildId)) {
    state.set_not_reproducible("it was resumed with another precision, device, CPU or build");
    Say("this run is no longer reproducible: " + state.not_reproducible());
  }
  *state.mutable_compute() = compute;
  ABSL_ASSIGN_OR_RETURN(auto algorithm, MakePpo(state, compiled->shape));
  Say(absl::StrCat("resuming ", path.string(), " at ", StepsOf(state), " steps"));
  return OpenedRun{std::move(folder), std::move(compiled), std::move(state), std::move(algorithm)};
}

}  // namespace

absl::StatusOr<OpenedRun> OpenRun(const RunOptions& options) {
  std::shared_ptr<const Policy> from;
  if (!options.from.empty()) {
    ABSL_ASSIGN_OR_RETURN(from, FindPolicy(options.from));
  }
  const Path path = FolderOf(options, from.get());
  const bool resume = options.resume == Resume::kAlways ||
                      (options.resume == Resume::kIfThere && !CheckpointsIn(path).empty());
  return resume ? Continue(options, path, from.get()) : Begin(options, path, from.get());
}

}  // namespace stride
