// What each signal is, for users and for the mirror.
#ifndef STRIDE_ACTOR_ENV_SIGNAL_TABLE_H_
#define STRIDE_ACTOR_ENV_SIGNAL_TABLE_H_

#include <span>
#include <string_view>

#include "common/policy/inputs.h"

namespace stride {

struct SignalKind {
  // A function has its parameters, as in "to_yaw(v)".
  std::string_view name;
  // Its row in docs/signals.md. Empty for one that only Stride's own expressions use.
  std::string_view meaning;
  // Whether a policy's inputs may use it.
  bool measurable = false;
  // For one that is not worked out from others, and that changes: how it mirrors.
  InputLayout layout{};
};

std::span<const SignalKind> SignalKinds();

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_SIGNAL_TABLE_H_
