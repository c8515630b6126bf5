#include "services/training/local_actors.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "services/platform/process.h"

namespace stride {

namespace {

constexpr size_t kMaxStartsEach = 10;

}  // namespace

LocalActors::LocalActors(int count, const std::vector<std::string>& arguments)
    : arguments_{"actor", "--threads", "1", "--parent", absl::StrCat(getpid())}, processes_(count) {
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
    process = SpawnSelf(arguments_);
    ++starts_since_update_;
  }
}

void BecomeLocalActor(pid_t parent) {
  FollowParent(parent, SIGKILL);
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
}

}  // namespace stride
