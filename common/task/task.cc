#include "common/task/task.h"

#include <algorithm>
#include <cmath>

#include "common/policy/control_path.h"

namespace stride {

int ControlSteps(const v1::Task& task, double duration_s) {
  return std::max(1, static_cast<int>(std::lround(duration_s * task.control().rate_hz())));
}

std::vector<std::string> ModesOf(const v1::Footsteps& footsteps) {
  std::vector<std::string> modes = SortedKeys(footsteps.modes());
  std::erase_if(modes, [&](const std::string& mode) { return footsteps.modes().at(mode) <= 0; });
  return modes;
}

v1::StepLimits StepLimitsOf(const v1::Footsteps& footsteps) {
  v1::StepLimits limits;
  limits.set_max_forward_m(std::max(footsteps.forward_m().max(), footsteps.tread_m().max()));
  limits.set_max_backward_m(footsteps.backward_m().max());
  limits.set_min_width_m(footsteps.width_m().min());
  limits.set_max_width_m(footsteps.width_m().max());
  limits.set_max_turn_rad(footsteps.max_turn_rad());
  limits.set_max_rise_m(footsteps.rise_m().max());
  limits.set_min_tread_m(footsteps.tread_m().min());
  return limits;
}

Activations ActivationsOf(const v1::Networks& networks) {
  const v1::HiddenUnit unit = networks.activation();
  return {unit == v1::HIDDEN_UNIT_RELU   ? Activation::kRelu
          : unit == v1::HIDDEN_UNIT_TANH ? Activation::kTanh
                                         : Activation::kElu,
          networks.tanh_output() ? Activation::kTanh : Activation::kNone};
}

std::vector<std::string> ExpressionsOf(const v1::Task& task) {
  std::vector<std::string> all;
  for (const auto& [name, term] : task.reward().terms()) all.push_back(term.expr());
  for (const auto& [name, rule] : task.episode().fall_when()) all.push_back(rule);
  for (const auto* inputs : {&task.observation().actor(), &task.observation().critic()}) {
    for (const v1::Input& input : *inputs) all.push_back(input.expr());
  }
  std::erase(all, "");
  return all;
}

v1::TrainedRanges TrainedRangesOf(const v1::Task& task) {
  const v1::Commands& commands = task.commands();
  Command min{commands.vx_m_s().min(), commands.vy_m_s().min(), commands.yaw_rate_rad_s().min()};
  Command max{commands.vx_m_s().max(), commands.vy_m_s().max(), commands.yaw_rate_rad_s().max()};
  if (commands.heading().enabled()) {
    max.yaw_rate_rad_s = commands.heading().max_yaw_rate_rad_s();
    min.yaw_rate_rad_s = -max.yaw_rate_rad_s;
  }
  v1::TrainedRanges trained;
  ToProto(min, trained.mutable_min_command());
  ToProto(max, trained.mutable_max_command());
  trained.set_deadband_m_s(commands.deadband_m_s());
  trained.set_stands(commands.stand_probability() > 0 || commands.drop_probability() > 0);
  if (HasFootsteps(task)) {
    const v1::Footsteps& footsteps = commands.footsteps();
    *trained.mutable_steps() = StepLimitsOf(footsteps);
    trained.set_stands(footsteps.advance() == v1::ADVANCE_BY_CLOCK &&
                       std::ranges::count(ModesOf(footsteps), "standing") > 0);
  }
  const v1::Randomization& randomization = task.randomization();
  trained.set_min_actuation_delay_ms(randomization.actuation_delay_ms().min());
  trained.set_max_actuation_delay_ms(randomization.actuation_delay_ms().max());
  trained.set_min_sensor_delay_ms(randomization.sensor_delay_ms().min());
  trained.set_max_sensor_delay_ms(randomization.sensor_delay_ms().max());
  if (randomization.wander().step_rad() > 0)
    trained.set_held_reach_rad(randomization.wander().reach_rad());
  return trained;
}

}  // namespace stride
