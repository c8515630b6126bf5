#include "common/policy/policy_runner.h"

#include "common/lanes/rows.h"

namespace stride {

PolicyRunner::PolicyRunner(const ControlPath& path, const Network* network)
    : path_(path), network_(network), stepper_(path) {
  // A first step sizes the network's working memory, and chooses the instruction set.
  Decide({}, {});
  Reset();
}

std::span<const float> PolicyRunner::Decide(const SensorFrame& sensors, const Command& command) {
  // Footsteps are measured from the robot here, since a position far from the origin would lose
  // its millimetres in a float.
  Command nearby = command;
  for (Footstep& step : nearby.footsteps)
    step.position_m = Minus(step.position_m, sensors.position_world_m.value_or(Vector3{}));
  stepper_.sensors().Set(0, sensors, path_.joints());
  stepper_.sensors().position_world_m = {};
  stepper_.SetCommand(0, nearby);
  stepper_.MakeFrame();
  stepper_.Observe(OnlyLane(0));
  return network_ == nullptr ? std::span<const float>() : stepper_.Infer(*network_, 1);
}

const JointValues& PolicyRunner::Act(std::span<const float> action) {
  stepper_.Act(action);
  return targets_rad_ = stepper_.TargetsOf(0);
}

void PolicyRunner::CopyAction(float* out) const { CopyLane(stepper_.actions(), 0, out); }

}  // namespace stride
