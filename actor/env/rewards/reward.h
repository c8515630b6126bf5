#ifndef STRIDE_ACTOR_ENV_REWARDS_REWARD_H_
#define STRIDE_ACTOR_ENV_REWARDS_REWARD_H_

#include <span>
#include <string>
#include <vector>

#include "actor/env/rewards/reward_terms.h"

namespace stride {

// A task's reward, with its terms resolved. Immutable.
class Reward {
 public:
  // Unknown terms and parameters go to `diagnostics`.
  Reward(const v1::Reward& config, Diagnostics* diagnostics);

  // The entries with every parameter written out.
  v1::Reward Resolved() const;

  // Adds each weighted term to `sums`, in the order of their names.
  double Evaluate(const StepSignals& step, std::span<double> sums) const;

  size_t size() const { return terms_.size(); }

 private:
  struct Term {
    std::string name;
    const TermKind* kind;
    v1::RewardTerm config;
  };

  std::vector<Term> terms_;
  double scale_;
  bool clip_at_zero_;
};

// The parameters of a term of this kind, when the task gives none.
v1::RewardTerm DefaultParameters(const TermKind& kind);

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_REWARDS_REWARD_H_
