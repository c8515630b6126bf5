// The program stride-stand-in-unitree-g1, which deploy/drive/stand_in.h describes.
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <iostream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "deploy/drive/private_network.h"
#include "deploy/drive/real_time.h"
#include "deploy/drivers/unitree/g1_stand_in.h"

namespace stride {

namespace {

constexpr int kPriority = 85;

// It is killed if this process is.
pid_t StartDriver(std::span<char*> own_arguments) {
  std::vector<std::string> words{
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("stride-drive"),
      "--robot=unitree-g1", "--interface=lo"};
  words.insert(words.end(), own_arguments.begin(), own_arguments.end());
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  const pid_t driver = fork();
  if (driver != 0) return driver;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  execv(pointers[0], pointers.data());
  std::perror(pointers[0]);
  _exit(1);
}

absl::Status StandIn(std::span<char*> arguments) {
  int revision = 0;
  if (arguments.size() < 4) return Invalid("only `stride rehearse --driver` runs this program");
  if (!absl::SimpleAtoi(arguments[1], &revision) || revision < 0 || revision > UINT8_MAX)
    return Invalid("a G1's revision is its mode_machine, such as 5");
  ABSL_RETURN_IF_ERROR(EnterPrivateNetwork());
  const pid_t driver = StartDriver(arguments.subspan(3));
  if (driver < 0) return absl::ErrnoToStatus(errno, "starting the driver");
  const RealTimePriority priority(kPriority);
  ABSL_ASSIGN_OR_RETURN(const auto node, DdsNode::Open("lo", 0));
  const std::vector<std::string> joints = absl::StrSplit(arguments[2], ',');
  ABSL_ASSIGN_OR_RETURN(G1StandIn robot, G1StandIn::Create(node.get(), revision, joints));
  Mishap suffered = Mishap::kNone;
  for (StandInState state; recv(STDIN_FILENO, &state, sizeof state, 0) == sizeof state;) {
    if (std::exchange(suffered, state.mishap) != state.mishap) {
      if (suffered == Mishap::kCrash) kill(driver, SIGKILL);
      if (suffered == Mishap::kFrozenDriver) kill(driver, SIGSTOP);
    }
    // A driver that ends by itself has refused to start, or has left the robot damped.
    siginfo_t ended{};
    waitid(P_PID, driver, &ended, WEXITED | WNOHANG | WNOWAIT);
    if (ended.si_pid != 0 && suffered == Mishap::kNone) break;
    send(STDIN_FILENO, &robot.Exchange(state), sizeof(MotorCommands), MSG_NOSIGNAL);
  }
  kill(driver, SIGCONT);
  kill(driver, SIGTERM);
  waitpid(driver, nullptr, 0);
  return absl::OkStatus();
}

}  // namespace

}  // namespace stride

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const absl::Status status = stride::StandIn({argv, static_cast<size_t>(argc)});
  if (!status.ok()) std::cerr << "the stand-in: " << status.message() << "\n";
  return status.ok() ? 0 : 1;
}
