#ifndef STRIDE_DEPLOY_DRIVE_REMOTE_H_
#define STRIDE_DEPLOY_DRIVE_REMOTE_H_

#include "common/policy/sensor_frame.h"
#include "stride/v1/policy.pb.h"

namespace stride {

// An operator's remote control or gamepad, at one moment.
struct Remote {
  bool connected = false;
  // From -1 to 1: forward, to the left, and turning left.
  double forward = 0, left = 0, turn = 0;
  // The buttons that are down: start; A; X; and B or select.
  bool arm = false, run = false, hold = false, stop = false;
};

// A stick within this share of its travel from the middle reads zero.
inline constexpr double kDeadZone = 0.12;

// A stick's full travel is the end of the trained range.
Command CommandOf(const Remote& remote, const v1::TrainedRanges& trained);
// The sticks that give a command within that range.
void SetSticks(const Command& command, const v1::TrainedRanges& trained, Remote* remote);

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVE_REMOTE_H_
