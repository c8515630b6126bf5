#ifndef STRIDE_DEPLOY_START_FRAME_H_
#define STRIDE_DEPLOY_START_FRAME_H_

#include "common/policy/control_path.h"

namespace stride {

// Training starts every robot facing along x, which a policy with inputs in the world's frame
// relies on. This turns a real robot's world so that it did too.
class StartFrame {
 public:
  // With no turn.
  StartFrame() = default;
  // Of the first step's readings.
  StartFrame(const ControlPath& path, const SensorFrame& sensors) {
    for (const v1::PolicyInput& input : path.interface().inputs()) {
      if (input.name().ends_with("_world") || !input.expr().empty())
        turn_rad_ = -sensors.world_from_base.Normalized().YawRad();
    }
  }

  void Apply(SensorFrame* sensors, Command* command) const {
    if (turn_rad_ == 0) return;
    sensors->world_from_base = Quaternion{std::cos(turn_rad_ / 2), 0, 0, std::sin(turn_rad_ / 2)} *
                               sensors->world_from_base;
    if (sensors->position_world_m)
      sensors->position_world_m = Yawed(*sensors->position_world_m, turn_rad_);
    for (Footstep& step : command->footsteps)
      step = {Yawed(step.position_m, turn_rad_), step.heading_rad + turn_rad_, step.lifts};
  }

 private:
  double turn_rad_ = 0;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_START_FRAME_H_
