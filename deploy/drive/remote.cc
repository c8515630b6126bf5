#include "deploy/drive/remote.h"

#include <algorithm>
#include <cmath>

#include "common/policy/control_path.h"

namespace stride {

namespace {

constexpr std::pair<double Remote::*, double Command::*> kAxes[] = {
    {&Remote::forward, &Command::vx_m_s},
    {&Remote::left, &Command::vy_m_s},
    {&Remote::turn, &Command::yaw_rate_rad_s}};

// The size of the largest trained command with this sign.
double Reach(const v1::TrainedRanges& trained, double Command::* axis, double sign) {
  return std::max(0.0, sign < 0 ? -(FromProto(trained.min_command()).*axis)
                                : FromProto(trained.max_command()).*axis);
}

}  // namespace

Command CommandOf(const Remote& remote, const v1::TrainedRanges& trained) {
  Command command;
  for (const auto& [stick, axis] : kAxes) {
    const double travel = std::abs(remote.*stick);
    if (!remote.connected || !(travel > kDeadZone && std::isfinite(travel))) continue;
    const double share = std::min(1.0, (travel - kDeadZone) / (1 - kDeadZone));
    command.*axis = std::copysign(share * Reach(trained, axis, remote.*stick), remote.*stick);
  }
  return command;
}

void SetSticks(const Command& command, const v1::TrainedRanges& trained, Remote* remote) {
  for (const auto& [stick, axis] : kAxes) {
    const double wanted = command.*axis, reach = Reach(trained, axis, wanted);
    remote->*stick =
        wanted == 0 || reach == 0
            ? 0
            : std::copysign(std::lerp(kDeadZone, 1, std::min(1.0, std::abs(wanted) / reach)),
                            wanted);
  }
}

}  // namespace stride
