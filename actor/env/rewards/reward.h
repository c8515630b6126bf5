#ifndef STRIDE_ACTOR_ENV_REWARDS_REWARD_H_
#define STRIDE_ACTOR_ENV_REWARDS_REWARD_H_

#include <span>
#include <vector>

#include "actor/env/rewards/reward_terms.h"
#include "common/task/diagnostics.h"
#include "common/task/task.h"
#include "stride/v1/reward.pb.h"

namespace stride {

// The same entries with every parameter written out. Unknown terms and parameters go to
// `diagnostics`.
v1::Reward ResolveReward(v1::Reward config, Diagnostics* diagnostics);

// The table's row for a task's entry, an empty one if it has an expression of its own, or null.
const TermKind* KindOf(const std::string& name, const v1::RewardTerm& config);

// The parameters of a term of this kind, when the task gives none.
v1::RewardTerm DefaultParameters(const TermKind& kind);

// A resolved reward, compiled over one batch's signals.
class Reward {
 public:
  Reward(const v1::Reward& config, ExpressionCompiler* signals);

  // From the signals as they are now.
  void Evaluate() { program_.Run(); }

  // Each weighted term, in the order of their names.
  std::span<const Lanes> terms() const { return std::span(rows_).subspan(kFirstTerm); }
  // The rows of GaitSum, and then the terms.
  std::span<const Lanes> gait_and_terms() const {
    return std::span(rows_).subspan(kFirstTerm - GaitSum::kCount);
  }
  const Lanes& total() const { return rows_[0]; }
  // The kernel that curricula and progress lines call tracking, whatever the task's rewards are.
  const Lanes& tracking() const { return rows_[1]; }

 private:
  static constexpr int kFirstTerm = 2 + GaitSum::kCount;

  std::vector<Lanes> rows_;
  BatchProgram program_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_REWARDS_REWARD_H_
