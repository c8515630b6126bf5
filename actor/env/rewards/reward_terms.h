// The table of reward terms.
#ifndef STRIDE_ACTOR_ENV_REWARDS_REWARD_TERMS_H_
#define STRIDE_ACTOR_ENV_REWARDS_REWARD_TERMS_H_

#include <span>
#include <string_view>

#include "common/expression/compiler.h"

namespace stride {

struct TermKind {
  std::string_view name;
  // What it is for, and a weight to start from when `tracking_lin_vel` has 1.
  std::string_view purpose;
  double usual_weight;
  // Over a step's signals and the term's parameters. It is a magnitude: the weight carries the
  // sign.
  std::string_view expression;
  // The parameters it takes, with their defaults, in protobuf's text format.
  std::string_view defaults;
  // Its row in docs/reward-terms.md.
  std::string_view meaning;
  enum class Needs { kNothing, kFootsteps, kReference } needs = Needs::kNothing;
};

std::span<const TermKind> TermKinds();

// Defines the functions that the terms share.
void DefineTermHelpers(ExpressionCompiler* compiler);

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_REWARDS_REWARD_TERMS_H_
