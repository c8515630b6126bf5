// This process and the machine it runs on.
#ifndef STRIDE_SERVICES_PLATFORM_PROCESS_H_
#define STRIDE_SERVICES_PLATFORM_PROCESS_H_

#include <string>

#include "common/base/files.h"

namespace stride {

// The cores this process may use, by its affinity and its container's CPU quota.
int UsableCores(const Path& cgroup = "/sys/fs/cgroup");

Path ExecutablePath();
// The shipped robots, tasks and policies: share/stride/configs beside the executable's bin.
Path ConfigsPath();
// How the user calls this program, for advice that they can paste.
std::string CommandName();
// One word of a shell command.
std::string ShellWord(std::string_view text);

// From now on SIGINT and SIGTERM only make StopRequested true. A second SIGINT ends the process.
void CatchStopSignals();
void ReleaseStopSignals();
bool StopRequested();
void WaitForStop();

// Writes a line to standard error. Thread-safe.
void Say(const std::string& text);

}  // namespace stride

#endif  // STRIDE_SERVICES_PLATFORM_PROCESS_H_
