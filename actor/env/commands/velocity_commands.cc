#include "actor/env/commands/velocity_commands.h"

#include <algorithm>

#include "actor/env/randomization.h"
#include "common/policy/control_path.h"

namespace stride {

void DrawCommand(const v1::Commands& config, Random& random, v1::EnvironmentState* state) {
  Command command{Draw(config.vx_m_s(), random), Draw(config.vy_m_s(), random),
                  Draw(config.yaw_rate_rad_s(), random)};
  const bool stands = random.Unit() < config.stand_probability();
  const bool straight = random.Unit() < config.straight_probability();
  if (stands || straight) command = {stands ? 0 : command.vx_m_s, 0, 0};
  if (config.slow_probability() > 0 && random.Unit() < config.slow_probability()) {
    const double slow_m_s = random.Uniform(1, 2) * config.deadband_m_s();
    const double share = command.PlanarSpeed() > slow_m_s ? slow_m_s / command.PlanarSpeed() : 1;
    command = {share * command.vx_m_s, share * command.vy_m_s, command.yaw_rate_rad_s};
  }
  ToProto(command.WithDeadband(config.deadband_m_s()), state->mutable_command());
  state->set_follows_heading(config.heading().enabled() && !stands && !straight);
  state->set_heading_rad(random.Within(std::numbers::pi));
}

void Steer(const v1::Commands& config, double yaw_rad, v1::EnvironmentState* state) {
  if (!state->follows_heading()) return;
  const double limit_rad_s = config.heading().max_yaw_rate_rad_s();
  const double error_rad = WrapAngle(state->heading_rad() - yaw_rad);
  state->mutable_command()->set_yaw_rate_rad_s(
      std::clamp(config.heading().gain_per_s() * error_rad, -limit_rad_s, limit_rad_s));
}

}  // namespace stride
