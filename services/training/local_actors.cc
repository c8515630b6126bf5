#include "services/training/local_actors.h"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "services/platform/process.h"

namespace stride {

namespace {

constexpr size_t kMaxStartsEach = 10;

pid_t Spawn(std::vector<std::string> arguments) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  // In a group of its own, so that Ctrl-C reaches only the learner.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t process = 0;
  // This very program, even if a rebuild has replaced its file.
  const int error =
      posix_spawn(&process, "/proc/self/exe", nullptr, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  return error == 0 ? process : 0;
}

}  // namespace

LocalActors::LocalActors(int count, const std::vector<std::string>& arguments)
    : arguments_{ExecutablePath(), "actor", "--threads", "1", "--parent", absl::StrCat(getpid())},
      processes_(count) {
  arguments_.insert(arguments_.end(), arguments.begin(), arguments.end());
  Supervise();
}

LocalActors::~LocalActors() {
  for (const pid_t process : processes_) {
    if (process != 0 && kill(process, SIGKILL) == 0) waitpid(process, nullptr, 0);
  }
}

void LocalActors::OnUpdate(const UpdateReport& /*report*/, const v1::Checkpoint& /*state*/) {
  starts_since_update_ = 0;
  Supervise();
}

absl::Status LocalActors::status() const {
  if (starts_since_update_ <= kMaxStartsEach * processes_.size()) return absl::OkStatus();
  return absl::InternalError("the actor processes keep dying");
}

void LocalActors::Supervise() {
  for (pid_t& process : processes_) {
    if (process != 0 && waitpid(process, nullptr, WNOHANG) == 0) continue;
    if (process != 0) Say(absl::StrCat("actor process ", process, " ended; starting another"));
    process = Spawn(arguments_);
    ++starts_since_update_;
  }
}

void BecomeLocalActor(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "stride");
  if (getppid() != parent) std::_Exit(1);
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
}

}  // namespace stride
