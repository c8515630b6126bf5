#ifndef STRIDE_LEARNER_EVALUATOR_H_
#define STRIDE_LEARNER_EVALUATOR_H_

#include <map>
#include <optional>
#include <vector>

#include "learner/dispatch/work_exchange.h"
#include "stride/v1/checkpoint.pb.h"

namespace stride {

// Tests policies as training goes, and keeps the best. A short screen comes first, and the full
// test only if that is passed. What is tested, and when the result counts, depends only on update
// numbers. For the trainer's thread.
class Evaluator {
 public:
  // Takes up any evaluation pending in `state`. The arguments must outlive it.
  Evaluator(const v1::Task& task, v1::EvaluationState* state, WorkExchange* exchange);

  // Starts an evaluation if these newest weights are due one.
  void Consider(const v1::Weights& weights);
  // Starts the full test, unless these weights have had it.
  void Test(const v1::Weights& weights);
  // Starts MuJoCo's test of the policy that the run ends with, unless it has had it. Its seeds are
  // not those that chose the policy.
  void JudgeFinal(const v1::Weights& weights);
  void Accept(const v1::WorkResult& result);

  bool IsDue(int64_t updates) const;
  bool HasAllResults() const { return missing_ == 0; }
  // Ends the pending stage, which must have all its results. Returns a full test's record.
  std::optional<v1::EvaluationRecord> Conclude(int64_t updates, double elapsed_s);

 private:
  void Begin(const v1::Weights& weights, bool screen, int64_t updates);
  void SubmitPending();

  const v1::Task& task_;
  v1::EvaluationState* state_;
  WorkExchange* exchange_;
  // By test, then episode; and where each item's episodes go.
  std::vector<std::vector<v1::EpisodeMeasures>> episodes_;
  std::map<int64_t, v1::EpisodeMeasures*> places_;
  int missing_ = 0;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_EVALUATOR_H_
