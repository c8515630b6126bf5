// The table of inputs that a policy can take from a robot's sensors.
#ifndef STRIDE_COMMON_POLICY_INPUTS_H_
#define STRIDE_COMMON_POLICY_INPUTS_H_

#include <span>
#include <string_view>

#include "common/policy/sensor_frame.h"
#include "stride/v1/policy.pb.h"

namespace stride {

// An input's size, and how it changes in a left-right mirror.
enum class InputShape {
  kScalar,
  kVector,
  kAngularVector,
  kCommand,
  kJoints,
  kFeet,
  // Sine and cosine of the phase; the mirror image is half a cycle on.
  kClock,
  // Two numbers that the mirror leaves alone.
  kPair,
  // A vector for the left foot, and one for the right.
  kFeetVectors,
  // x, y, z and heading, twice.
  kFootsteps,
  kRollPitch,
};

int SizeOf(InputShape shape, int joints);

struct InputSources {
  const v1::PolicyInterface& interface;
  const SensorFrame& sensors;
  const Command& command;
  const v1::ControlMemory& memory;
};

struct InputKind {
  std::string_view name;
  InputShape shape;
  // Writes the unscaled values.
  void (*write)(const InputSources&, std::span<float>);
  Estimate needs = Estimate::kNone;
  // Whether it compares the robot with the policy's reference gait.
  bool mimics = false;
};

std::span<const InputKind> InputKinds();

// The row of `table` with this name, or null.
template <typename Kind>
const Kind* FindByName(std::span<const Kind> table, std::string_view name) {
  for (const Kind& kind : table) {
    if (kind.name == name) return &kind;
  }
  return nullptr;
}

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_INPUTS_H_
