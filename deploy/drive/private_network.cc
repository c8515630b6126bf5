#include "deploy/drive/private_network.h"

#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include "common/base/files.h"

namespace stride {

absl::Status EnterPrivateNetwork() {
  const uid_t user = geteuid();
  const gid_t group = getegid();
  // A user namespace gives the right to make one, but takes away root's real-time priority.
  if (unshare(user == 0 ? CLONE_NEWNET : CLONE_NEWNET | CLONE_NEWUSER) != 0)
    return absl::ErrnoToStatus(errno, "cannot make a network namespace");
  if (user != 0) {
    std::ofstream("/proc/self/setgroups") << "deny";
    std::ofstream("/proc/self/uid_map") << absl::StrCat(user, " ", user, " 1");
    std::ofstream("/proc/self/gid_map") << absl::StrCat(group, " ", group, " 1");
  }
  const Descriptor any(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq loopback{};
  std::string_view("lo").copy(loopback.ifr_name, IFNAMSIZ - 1);
  loopback.ifr_flags = IFF_UP | IFF_MULTICAST;
  return ioctl(any.get(), SIOCSIFFLAGS, &loopback) == 0
             ? absl::OkStatus()
             : absl::ErrnoToStatus(errno, "cannot bring up loopback in a network namespace");
}

}  // namespace stride
