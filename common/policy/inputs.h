// The table of inputs that a policy can take from a robot's sensors.
#ifndef STRIDE_COMMON_POLICY_INPUTS_H_
#define STRIDE_COMMON_POLICY_INPUTS_H_

#include <span>
#include <string_view>

#include "common/expression/compiler.h"
#include "common/policy/sensor_frame.h"
#include "stride/v1/policy.pb.h"

namespace stride {

// An input's size, and how it changes in a left-right mirror.
struct InputLayout {
  enum class Entries { kOne, kFeet, kJoints };

  int Size(int joints) const {
    const int count = entries == Entries::kJoints ? joints : entries == Entries::kFeet ? 2 : 1;
    return count * static_cast<int>(signs.size());
  }

  // For each number of an entry, "+" if the mirror keeps it and "-" if it negates it.
  std::string_view signs;
  // The mirror swaps the feet, and each joint with its own mirror.
  Entries entries = Entries::kOne;
};

inline constexpr InputLayout kScalarInput{"+"}, kVectorInput{"+-+"}, kSpinInput{"-+-"},
    kCommandInput{"+--"}, kFeetInput{"+", InputLayout::Entries::kFeet},
    kFeetVectorsInput{"+-+", InputLayout::Entries::kFeet},
    kJointsInput{"+", InputLayout::Entries::kJoints};

struct InputKind {
  std::string_view name;
  InputLayout layout;
  // Its unscaled value. Empty if a signal has its name already.
  std::string_view expression{};
  Estimate needs = Estimate::kNone;
  // Whether it compares the robot with the policy's reference gait.
  bool mimics = false;
};

std::span<const InputKind> InputKinds();

// An input's unscaled value, over the signals that PolicyStepper::BindSignals names.
absl::StatusOr<ExpressionValue> CompileInput(const v1::PolicyInput& input,
                                             ExpressionCompiler* compiler);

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
