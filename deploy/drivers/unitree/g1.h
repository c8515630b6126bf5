#ifndef STRIDE_DEPLOY_DRIVERS_UNITREE_G1_H_
#define STRIDE_DEPLOY_DRIVERS_UNITREE_G1_H_

#include "deploy/drive/robot.h"

namespace stride {

// A Unitree G1 with 23 or 29 joints, over DDS on `options.interface`.
absl::StatusOr<std::unique_ptr<Robot>> ConnectToG1(const ConnectOptions& options);

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVERS_UNITREE_G1_H_
