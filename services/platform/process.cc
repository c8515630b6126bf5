#include "services/platform/process.h"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace stride {

namespace {

std::atomic<bool> stop_requested = false;

void OnSignal(int number) {
  if (stop_requested.exchange(true) && number == SIGINT) {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
}

// The folders of this process's cgroup and of those above it, in versions 2 and 1.
std::vector<Path> OwnGroups(const Path& cgroups, const Path& membership,
                            std::string_view controller) {
  std::vector<Path> groups{cgroups, cgroups / controller};
  std::ifstream file(membership);
  for (std::string line; std::getline(file, line);) {
    const std::vector<std::string_view> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    const std::vector<std::string_view> controllers = absl::StrSplit(fields[1], ',');
    if (!fields[1].empty() && std::ranges::count(controllers, controller) == 0) continue;
    Path group = fields[1].empty() ? cgroups : cgroups / controller;
    for (const Path& part : Path(fields[2]).relative_path()) groups.push_back(group /= part);
  }
  return groups;
}

}  // namespace

int UsableCores(const Path& cgroups, const Path& membership) {
  cpu_set_t allowed;
  double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  // With no limit, the quota reads "max" or -1.
  for (const Path& group : OwnGroups(cgroups, membership, "cpu")) {
    double quota_us = 0, period_us = 0;
    std::ifstream(group / "cpu.max") >> quota_us >> period_us;
    std::ifstream(group / "cpu.cfs_quota_us") >> quota_us;
    std::ifstream(group / "cpu.cfs_period_us") >> period_us;
    if (quota_us > 0 && period_us > 0) cores = std::min(cores, std::ceil(quota_us / period_us));
  }
  return static_cast<int>(cores);
}

double UsableMemoryBytes() {
  double bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const Path& group : OwnGroups("/sys/fs/cgroup", "/proc/self/cgroup", "memory")) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      if (double limit = 0; std::ifstream(group / file) >> limit) bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

pid_t Spawn(const Path& program, std::vector<std::string> arguments, const Descriptor& input,
            const Descriptor& output) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  if (input) posix_spawn_file_actions_adddup2(&files, input.get(), STDIN_FILENO);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (output) posix_spawn_file_actions_adddup2(&files, output.get(), stream);
  }
  pid_t process = 0;
  const int error =
      posix_spawn(&process, program.c_str(), &files, &attributes, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  errno = error;
  return error == 0 ? process : 0;
}

pid_t SpawnSelf(std::vector<std::string> arguments, const Path& log) {
  arguments.insert(arguments.begin(), ExecutablePath());
  const Descriptor output(
      log.empty() ? -1 : open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644));
  if (!log.empty() && !output) return 0;
  // This very program, even if a rebuild has replaced its file.
  return Spawn("/proc/self/exe", std::move(arguments), Descriptor(), output);
}

void FollowParent(pid_t parent, int signal) {
  prctl(PR_SET_PDEATHSIG, signal);
  prctl(PR_SET_NAME, "stride");
  if (getppid() != parent) std::_Exit(1);
}

std::string MinutesAndSeconds(double time_s) {
  const int64_t whole_s = std::llround(time_s);
  return absl::StrFormat("%d:%02d", whole_s / 60, whole_s % 60);
}

Path ExecutablePath() {
  static const Path kPath = std::filesystem::read_symlink("/proc/self/exe");
  return kPath;
}

Path& ConfigsPath() {
  static Path path = ExecutablePath().parent_path().parent_path() / "share/stride/configs";
  return path;
}

std::string CommandName() {
  const char* name = std::getenv("STRIDE_COMMAND");
  return name != nullptr ? ShellWord(name) : "stride";
}

std::string ShellWord(std::string_view text) {
  const auto plain = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("_-./:=,+").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", "'\\''"}}), "'");
}

void CatchStopSignals() {
  std::signal(SIGINT, OnSignal);
  std::signal(SIGTERM, OnSignal);
}

void ReleaseStopSignals() {
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
}

bool StopRequested() { return stop_requested; }

void WaitForStop() {
  while (!StopRequested()) usleep(50000);
}

void Say(const std::string& text) {
  // On a terminal, over the progress bar.
  const std::string line = absl::StrCat(isatty(STDERR_FILENO) ? "\r\033[K" : "", text, "\n");
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace stride
