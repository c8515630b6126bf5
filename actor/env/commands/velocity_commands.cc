#include "actor/env/commands/velocity_commands.h"

#include <algorithm>

namespace stride {

DrawnCommand DrawCommand(const v1::Commands& config, Random random) {
  Command command{Draw(config.vx_m_s(), random), Draw(config.vy_m_s(), random),
                  Draw(config.yaw_rate_rad_s(), random)};
  const bool stands = random.Unit() < config.stand_probability();
  const bool straight = random.Unit() < config.straight_probability();
  if (stands || straight) command = {stands ? 0 : command.vx_m_s, 0, 0};
  for (double* part : {&command.vx_m_s, &command.vy_m_s, &command.yaw_rate_rad_s}) {
    if (config.drop_probability() > 0 && random.Unit() < config.drop_probability()) *part = 0;
  }
  if (config.slow_probability() > 0 && random.Unit() < config.slow_probability()) {
    const double slow_m_s = random.Uniform(1, 2) * config.deadband_m_s();
    const double share = command.PlanarSpeed() > slow_m_s ? slow_m_s / command.PlanarSpeed() : 1;
    command = {share * command.vx_m_s, share * command.vy_m_s, command.yaw_rate_rad_s};
  }
  DrawnCommand drawn{command.WithDeadband(config.deadband_m_s()), std::nullopt};
  if (config.heading().enabled() && !stands && !straight)
    drawn.heading_rad = random.Within(std::numbers::pi);
  return drawn;
}

double SteeringRadPerS(const v1::Heading& config, double heading_rad, double yaw_rad) {
  const double limit_rad_s = config.max_yaw_rate_rad_s();
  return std::clamp(config.gain_per_s() * WrapAngle(heading_rad - yaw_rad), -limit_rad_s,
                    limit_rad_s);
}

}  // namespace stride
