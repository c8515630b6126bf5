#include "deploy/drive/guard.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <thread>

#include "common/clock.h"
#include "deploy/drive/real_time.h"

namespace stride {

namespace {

constexpr int kPriority = 90, kRepeatMs = 2;
// After the other process has ended. A command may be lost, and then the next one counts.
constexpr double kLingerS = 1;
constexpr std::string_view kReady = "ready";

void Watch(int socket, Hardware* hardware) {
  MotorCommands commands, damping;
  double fed_s = INFINITY, ended_s = INFINITY;
  while (SteadySeconds() < ended_s + kLingerS) {
    pollfd waiting{std::isfinite(ended_s) ? -1 : socket, POLLIN, 0};
    poll(&waiting, 1, kRepeatMs);
    const double now_s = SteadySeconds();
    ssize_t bytes = 0;
    while ((bytes = recv(socket, &commands, sizeof commands, MSG_DONTWAIT)) == sizeof commands) {
      fed_s = now_s;
      for (size_t j = 0; j < commands.joints.size(); ++j) {
        // A passive robot has no damping to keep.
        const double kd = std::max(damping.joints[j].kd, commands.joints[j].kd);
        damping.joints[j] = {0, 0, kd, commands.joints[j].torque_limit_nm};
      }
    }
    if (bytes == 0 || errno != EAGAIN) ended_s = std::min(ended_s, now_s);
    if (!std::isfinite(fed_s) && std::isfinite(ended_s)) return;
    if (now_s - fed_s <= Guard::kPatienceS && !std::isfinite(ended_s)) continue;
    damping.expires_s = now_s + kLingerS;
    hardware->Write(damping);
  }
}

}  // namespace

absl::StatusOr<Guard> Guard::Start(
    const std::function<absl::StatusOr<std::unique_ptr<Hardware>>()>& connect) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return absl::ErrnoToStatus(errno, "the guard's socket");
  Descriptor own(ends[0]);
  const Descriptor guards(ends[1]);
  const pid_t process = fork();
  if (process < 0) return absl::ErrnoToStatus(errno, "starting the guard");
  if (process > 0) return Guard(std::move(own));

  own = Descriptor();
  // Whatever ends or suspends the other process by its name, its group or its terminal spares this.
  setsid();
  prctl(PR_SET_NAME, "stride-guard");
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) std::signal(signal, SIG_IGN);
  const RealTimePriority priority(kPriority);
  auto hardware = connect();
  mlockall(MCL_CURRENT | MCL_ONFAULT);
  guards.Write(hardware.ok() ? kReady : hardware.status().message());
  if (hardware.ok()) Watch(guards.get(), hardware->get());
  if (hardware.ok()) hardware->reset();
  _exit(0);
}

absl::Status Guard::AwaitReady() const {
  std::string answer(1024, '\0');
  answer.resize(std::max<ssize_t>(0, recv(socket_.get(), answer.data(), answer.size(), 0)));
  return answer == kReady ? absl::OkStatus()
                          : absl::UnavailableError("the guard process did not start: " + answer);
}

bool Guard::Feed(const MotorCommands& commands) const {
  // A frozen guard's socket fills up.
  return send(socket_.get(), &commands, sizeof commands, MSG_DONTWAIT | MSG_NOSIGNAL) ==
         sizeof commands;
}

}  // namespace stride
