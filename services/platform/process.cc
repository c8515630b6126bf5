#include "services/platform/process.h"

#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace stride {

namespace {

std::atomic<bool> stop_requested = false;

void OnSignal(int number) {
  if (stop_requested.exchange(true) && number == SIGINT) {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
}

}  // namespace

int UsableCores(const Path& cgroup) {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  // Versions 2 and 1 of cgroups. With no limit, the quota reads "max" or -1.
  double quota_us = 0, period_us = 0;
  std::ifstream(cgroup / "cpu.max") >> quota_us >> period_us;
  std::ifstream(cgroup / "cpu/cpu.cfs_quota_us") >> quota_us;
  std::ifstream(cgroup / "cpu/cpu.cfs_period_us") >> period_us;
  if (quota_us <= 0 || period_us <= 0) return cores;
  return std::min(cores, static_cast<int>(std::ceil(quota_us / period_us)));
}

Path ExecutablePath() {
  static const Path kPath = std::filesystem::read_symlink("/proc/self/exe");
  return kPath;
}

Path ConfigsPath() { return ExecutablePath().parent_path().parent_path() / "share/stride/configs"; }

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
