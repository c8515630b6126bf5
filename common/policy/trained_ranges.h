#ifndef STRIDE_COMMON_POLICY_TRAINED_RANGES_H_
#define STRIDE_COMMON_POLICY_TRAINED_RANGES_H_

#include <algorithm>

#include "absl/strings/escaping.h"
#include "common/policy/control_path.h"

namespace stride {

// The nearest command that the policy was trained on. It never turns a stop into motion.
inline Command HoldToTrained(const Command& command, const v1::TrainedRanges& trained) {
  const auto hold = [](double value, double min, double max) {
    return std::clamp(value, std::min(min, 0.0), std::max(max, 0.0));
  };
  const Command min = FromProto(trained.min_command()), max = FromProto(trained.max_command());
  return Command{
      hold(command.vx_m_s, min.vx_m_s, max.vx_m_s), hold(command.vy_m_s, min.vy_m_s, max.vy_m_s),
      hold(command.yaw_rate_rad_s, min.yaw_rate_rad_s, max.yaw_rate_rad_s), command.footsteps}
      .WithDeadband(trained.deadband_m_s());
}

// A robot whose commands stop is given zero, so its policy must know what to do with that.
inline absl::Status CheckStands(const v1::TrainedRanges& trained) {
  if (trained.stands()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "this policy was not trained to stand, so it cannot be armed; train with "
      "commands.stand_probability above 0, as x2-robust does, or with the footstep mode `standing` "
      "and `advance: by_clock`");
}

// `permission` names the option that overrides this.
inline absl::Status CheckProven(const v1::PolicyVerdict& verdict, std::string_view permission) {
  if (verdict.passes()) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      verdict.failures().empty()
          ? "this policy has no verdict, which `stride judge` gives it"
          : "this policy failed its test (" + absl::Utf8SafeCEscape(verdict.failures(0)) + ")",
      "; ", permission, " takes it anyway"));
}

inline absl::Status CheckRanges(const v1::TrainedRanges& trained) {
  const Command min = FromProto(trained.min_command()), max = FromProto(trained.max_command());
  for (const auto& [low, high] :
       {std::pair{min.vx_m_s, max.vx_m_s},
        {min.vy_m_s, max.vy_m_s},
        {min.yaw_rate_rad_s, max.yaw_rate_rad_s},
        {0.0, trained.deadband_m_s()},
        {0.0, trained.held_reach_rad()},
        {0.0, trained.steps().max_forward_m()},
        {0.0, trained.steps().max_backward_m()},
        {trained.steps().min_width_m(), trained.steps().max_width_m()},
        {0.0, trained.steps().max_turn_rad()},
        {0.0, trained.steps().max_rise_m()},
        {0.0, trained.steps().min_tread_m()},
        {trained.min_actuation_delay_ms(), trained.max_actuation_delay_ms()},
        {trained.min_sensor_delay_ms(), trained.max_sensor_delay_ms()}}) {
    if (!(-1e3 <= low && low <= high && high <= 1e3)) return Invalid("impossible trained ranges");
  }
  return absl::OkStatus();
}

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_TRAINED_RANGES_H_
