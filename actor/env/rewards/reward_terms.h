// The table of reward terms.
#ifndef STRIDE_ACTOR_ENV_REWARDS_REWARD_TERMS_H_
#define STRIDE_ACTOR_ENV_REWARDS_REWARD_TERMS_H_

#include <span>
#include <string_view>

#include "actor/env/step_signals.h"

namespace stride {

struct TermKind {
  std::string_view name;
  // A magnitude: the weight carries the sign.
  double (*value)(const StepSignals& step, const v1::RewardTerm& parameters);
  // The parameters it takes, with their defaults, in protobuf's text format.
  std::string_view defaults;
  // Its row in docs/reward-terms.md.
  std::string_view meaning;
  enum class Needs { kNothing, kFootsteps, kReference } needs = Needs::kNothing;
};

std::span<const TermKind> TermKinds();

double Uprightness(const StepSignals& step);

double VelocityKernel(const StepSignals& step, double std_m_s);
// From where the plan wants it now. Only with footsteps.
double SoleErrorM(const StepSignals& step, int foot);
// The kernel that curricula and progress lines call tracking, whatever the task's rewards are.
double TrackingScore(const StepSignals& step);

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_REWARDS_REWARD_TERMS_H_
