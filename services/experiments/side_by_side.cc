#include "services/experiments/side_by_side.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <map>
#include <thread>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "common/clock.h"
#include "learner/run/run_folder.h"
#include "services/platform/process.h"

namespace stride {

namespace {

constexpr double kProgressEveryS = 5;

// The last whole line of a file, or nothing.
std::string LastLine(const Path& path) {
  constexpr std::streamoff kTailBytes = 16384;
  std::ifstream file(path, std::ios::ate);
  file.seekg(std::max<std::streamoff>(0, file.tellg() - kTailBytes));
  std::string last;
  for (std::string line; std::getline(file, line) && !file.eof();) last = line;
  return last;
}

int64_t StepsLogged(const Sweep::Run& run) {
  const std::vector<std::string> cells = absl::StrSplit(LastLine(MetricsPath(run.folder)), ',');
  double steps = 0;
  return cells.size() > 1 && absl::SimpleAtod(cells[1], &steps) ? static_cast<int64_t>(steps) : 0;
}

Path LogOf(const Sweep::Run& run) { return run.folder.string() + ".log"; }

class Processes {
 public:
  Processes(std::span<const Sweep::Run> runs, bool logged)
      : results(runs.size()), runs_(runs), logged_(logged), steps_before_(StepsDone()) {}

  // In the order of the runs.
  void Start(size_t index, std::vector<std::string> arguments) {
    started_ = index + 1;
    arguments.insert(arguments.end(),
                     {"--index", absl::StrCat(index), "--parent", absl::StrCat(getpid())});
    results[index] = MakeFolders(runs_[index].folder.parent_path());
    const pid_t process =
        results[index].ok() ? SpawnSelf(arguments, logged_ ? LogOf(runs_[index]) : Path()) : 0;
    if (process != 0) running[process] = index;
    if (process == 0)
      End(index, results[index].ok() ? absl::InternalError("its process could not start")
                                     : results[index]);
  }

  void Reap() {
    std::erase_if(running, [&](const auto& entry) {
      int status = 0;
      if (waitpid(entry.first, &status, WNOHANG) == 0) return false;
      const std::string cause = WIFSIGNALED(status)
                                    ? absl::StrCat("it was ended by signal ", WTERMSIG(status))
                                : logged_ ? LastLine(LogOf(runs_[entry.second]))
                                          : "see above";
      End(entry.second, status == 0 ? absl::OkStatus() : absl::AbortedError(cause));
      return true;
    });
  }

  SweepProgress Progress() const {
    SweepProgress progress{.runs = std::vector<SweepProgress::Run>(runs_.size())};
    for (size_t i = 0; i < runs_.size(); ++i) {
      SweepProgress::Run& run = progress.runs[i];
      run.steps = StepsLogged(runs_[i]);
      if (i < started_) run.state = results[i].ok() ? "done" : results[i].message();
      progress.steps += static_cast<double>(run.steps);
      progress.total_steps +=
          static_cast<double>(std::max(run.steps, results[i].ok() ? runs_[i].variant->steps : 0));
    }
    for (const auto& [process, index] : running) progress.runs[index].state = "training";
    progress.steps_per_s = (progress.steps - steps_before_) / (SteadySeconds() - start_s_);
    return progress;
  }

  void Show(const std::function<void(const SweepProgress&)>& watch) {
    if (SteadySeconds() - watched_s_ < 1) return;
    watched_s_ = SteadySeconds();
    const SweepProgress progress = Progress();
    watch(progress);
    if (watched_s_ - shown_s_ < kProgressEveryS) return;
    shown_s_ = watched_s_;
    const auto& [runs, done, all, speed] = progress;
    Say(absl::StrFormat(
        "sweep: %d of %d runs ended and %d in training, %.1fM of %.1fM steps, %.1fk steps/s%s",
        ended_, runs.size(), running.size(), done / 1e6, all / 1e6, speed / 1e3,
        speed > 0 ? ", " + MinutesAndSeconds((all - done) / speed) + " left" : ""));
  }

  std::map<pid_t, size_t> running;
  std::vector<absl::Status> results;

 private:
  double StepsDone() const {
    double steps = 0;
    for (const Sweep::Run& run : runs_) steps += static_cast<double>(StepsLogged(run));
    return steps;
  }
  void End(size_t index, const absl::Status& result) {
    ++ended_;
    results[index] = result;
    if (!StopRequested())
      Say(absl::StrCat(runs_[index].Name(),
                       result.ok() ? ": done" : ": failed: ", result.message()));
  }

  const std::span<const Sweep::Run> runs_;
  const bool logged_;
  const double steps_before_, start_s_ = SteadySeconds();
  double shown_s_ = start_s_, watched_s_ = 0;
  size_t started_ = 0;
  int ended_ = 0;
};

}  // namespace

int RunsThatFit(std::span<const Sweep::Run> runs) {
  double most_bytes = 1;
  for (const Sweep::Run& run : runs) most_bytes = std::max(most_bytes, run.variant->memory_bytes);
  return std::max(1, static_cast<int>(std::min<double>(std::min<size_t>(UsableCores(), runs.size()),
                                                       0.8 * UsableMemoryBytes() / most_bytes)));
}

std::vector<absl::Status> TrainSideBySide(std::span<const Sweep::Run> runs,
                                          const std::vector<std::string>& arguments, int jobs,
                                          const std::function<void(const SweepProgress&)>& watch) {
  Processes processes(runs, /*logged=*/jobs > 1);
  bool stopping = false;
  for (size_t next = 0; !processes.running.empty() || (next < runs.size() && !stopping);
       std::this_thread::sleep_for(Seconds(0.02))) {
    if (StopRequested() && !std::exchange(stopping, true)) {
      for (const auto& [process, index] : processes.running) kill(process, SIGTERM);
    }
    processes.Reap();
    while (!stopping && next < runs.size() && std::cmp_less(processes.running.size(), jobs))
      processes.Start(next++, arguments);
    processes.Show(watch);
  }
  watch(processes.Progress());
  return processes.results;
}

}  // namespace stride
