#ifndef STRIDE_DEPLOY_DRIVE_PRIVATE_NETWORK_H_
#define STRIDE_DEPLOY_DRIVE_PRIVATE_NETWORK_H_

#include "common/base/status.h"

namespace stride {

// Moves this process, which must have one thread, into a new network namespace that has nothing but
// loopback. Nothing that it or its children send can then reach a real robot.
absl::Status EnterPrivateNetwork();

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVE_PRIVATE_NETWORK_H_
