#ifndef STRIDE_DEPLOY_DRIVERS_UNITREE_MOTION_SWITCHER_H_
#define STRIDE_DEPLOY_DRIVERS_UNITREE_MOTION_SWITCHER_H_

#include "deploy/drive/robot.h"
#include "deploy/drivers/unitree/dds_node.h"

namespace stride {

// Has Unitree's own controller let go of the motors, if it has them and the operator agrees. It
// blocks for some seconds.
absl::Status ReleaseMakersController(DdsNode* node, const Robot::Confirm& confirm);

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVERS_UNITREE_MOTION_SWITCHER_H_
