// This process and the machine it runs on.
#ifndef STRIDE_SERVICES_PLATFORM_PROCESS_H_
#define STRIDE_SERVICES_PLATFORM_PROCESS_H_

#include <sys/types.h>

#include <string>
#include <vector>

#include "common/base/files.h"

namespace stride {

// The cores this process may use, by its affinity and the CPU quotas of its cgroups.
int UsableCores(const Path& cgroups = "/sys/fs/cgroup",
                const Path& membership = "/proc/self/cgroup");
double UsableMemoryBytes();

// Runs a program in a process group of its own, so that Ctrl-C does not reach it. The arguments
// begin with its name. A descriptor that is not open leaves those streams as ours. Returns 0, with
// errno set, if it cannot start.
pid_t Spawn(const Path& program, std::vector<std::string> arguments, const Descriptor& input,
            const Descriptor& output);
// The same for this program. Its output is added to `log`, if that is given.
pid_t SpawnSelf(std::vector<std::string> arguments, const Path& log = {});
// For such a process: it gets this signal when its parent ends.
void FollowParent(pid_t parent, int signal);

Path ExecutablePath();
// The shipped robots, tasks and policies: share/stride/configs beside the executable's bin. A
// library sets it, before any other call.
Path& ConfigsPath();
// How the user calls this program, for advice that they can paste.
std::string CommandName();
// One word of a shell command.
std::string ShellWord(std::string_view text);

// From now on SIGINT and SIGTERM only make StopRequested true. A second SIGINT ends the process.
void CatchStopSignals();
void ReleaseStopSignals();
bool StopRequested();
void WaitForStop();

std::string MinutesAndSeconds(double time_s);
// Writes a line to standard error. Thread-safe.
void Say(const std::string& text);

}  // namespace stride

#endif  // STRIDE_SERVICES_PLATFORM_PROCESS_H_
