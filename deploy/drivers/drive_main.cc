// The program stride-drive.
#include "deploy/drive/drive.h"
#include "deploy/drivers/unitree/g1.h"
#ifdef STRIDE_ONLINE
#include "deploy/online/policy_client.h"
#endif

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const std::array robots{stride::RobotKind{"unitree-g1", stride::ConnectToG1}};
  stride::ServerSupply supply;
#ifdef STRIDE_ONLINE
  supply = [](const stride::DriveFlags& flags, stride::Controller* controller,
              auto say) -> absl::StatusOr<std::shared_ptr<void>> {
    return stride::PolicyClient::Start({.server = flags.server,
                                        .certs = flags.certs,
                                        .cache = flags.policy,
                                        .query = flags.query,
                                        .log = std::move(say)},
                                       controller);
  };
#endif
  return stride::DriveMain(argc, argv, robots, supply);
}
