#include "deploy/velocity_input.h"

#include "common/policy/trained_ranges.h"

namespace stride {

void VelocityInput::Send(const Command& command) {
  commands_.draft() = command;
  commands_.Publish();
}

void VelocityInput::Receive(double now_s, bool fresh) {
  if (commands_.Fetch()) received_s_ = now_s;
  if (!fresh) received_s_ = -INFINITY;
}

Command VelocityInput::Next(double now_s, double period_s, const v1::TrainedRanges& trained,
                            bool stand) {
  const double overdue_s = now_s - received_s_ - options_.velocity_timeout_s;
  const double share = stand                         ? 0
                       : overdue_s <= 0              ? 1
                       : overdue_s < options_.fade_s ? 1 - overdue_s / options_.fade_s
                                                     : 0;
  const Command held = HoldToTrained(commands_.latest(), trained);
  const Command goal{share * held.vx_m_s, share * held.vy_m_s, share * held.yaw_rate_rad_s};
  const auto reach = [&](double gap, double most_per_s) {
    return gap > most_per_s * period_s ? most_per_s * period_s / gap : 1;
  };
  const double planar =
      reach(std::hypot(goal.vx_m_s - limited_.vx_m_s, goal.vy_m_s - limited_.vy_m_s),
            options_.max_acceleration_m_s2);
  const double turning = reach(std::abs(goal.yaw_rate_rad_s - limited_.yaw_rate_rad_s),
                               options_.max_yaw_acceleration_rad_s2);
  limited_ = {std::lerp(limited_.vx_m_s, goal.vx_m_s, planar),
              std::lerp(limited_.vy_m_s, goal.vy_m_s, planar),
              std::lerp(limited_.yaw_rate_rad_s, goal.yaw_rate_rad_s, turning)};
  return HoldToTrained(limited_, trained);
}

}  // namespace stride
