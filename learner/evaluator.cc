#include "learner/evaluator.h"

#include "common/base/random.h"
#include "common/task/task.h"
#include "common/task/test_slices.h"
#include "common/task/test_summary.h"
#include "common/task/walk_verdict.h"

namespace stride {

Evaluator::Evaluator(const v1::Task& task, v1::EvaluationState* state, WorkExchange* exchange)
    : task_(task), state_(state), exchange_(exchange) {
  if (state->has_pending()) SubmitPending();
}

void Evaluator::Consider(const v1::Weights& weights) {
  const v1::Evaluation& config = task_.evaluation();
  const int64_t every =
      state_->best_verdict().walks() ? config.every_steps_once_passed() : config.every_steps();
  const int64_t steps = weights.version() * BatchSteps(task_);
  if (every > 0 && steps >= config.start_steps() && !state_->has_pending() &&
      steps / every > (steps - BatchSteps(task_)) / every) {
    Begin(weights, /*screen=*/true, weights.version());
  }
}

void Evaluator::Test(const v1::Weights& weights) {
  if (!state_->records().empty() && state_->records().rbegin()->update() == weights.version())
    return;
  Begin(weights, /*screen=*/false, weights.version());
}

void Evaluator::JudgeFinal(const v1::Weights& weights) {
  if (state_->has_final() && state_->final().update() == weights.version()) return;
  state_->mutable_pending()->set_final(true);
  Begin(weights, /*screen=*/false, weights.version());
}

void Evaluator::Begin(const v1::Weights& weights, bool screen, int64_t updates) {
  v1::PendingEvaluation* pending = state_->mutable_pending();
  *pending->mutable_candidate() = weights;
  pending->set_screen(screen);
  pending->set_due_update(updates + task_.evaluation().delay_updates());
  SubmitPending();
}

void Evaluator::SubmitPending() {
  const v1::PendingEvaluation& pending = state_->pending();
  // `stride eval` reports on small seeds, never on the ones that chose the policy.
  const uint64_t seed =
      Random(task_.seed(), Stream::kSelection, pending.final() ? 2 : pending.screen()).Next();
  const TestSubject subject{task_, TrainedRangesOf(TaskAt(task_, pending.candidate().levels()))};
  std::vector tests{pending.screen() ? subject.Screen(seed) : subject.WalkTest({}, seed)};
  if (!pending.screen()) std::ranges::copy(subject.Trials(seed), std::back_inserter(tests));
  const auto weights = std::make_shared<const v1::Weights>(pending.candidate());
  episodes_.assign(tests.size(), {});
  places_.clear();
  for (size_t t = 0; t < tests.size(); ++t) {
    episodes_[t].resize(tests[t].episodes());
    tests[t].set_on_training_engine(!pending.final());
    const bool batched = !pending.final() && task_.physics().engine() == v1::ENGINE_BATCHED;
    for (const v1::TestSlice& slice : Slices(tests[t], batched)) {
      v1::WorkItem item;
      *item.mutable_test() = slice;
      places_[exchange_->Submit(std::move(item), weights)] = &episodes_[t][slice.first()];
    }
  }
  missing_ = static_cast<int>(places_.size());
}

void Evaluator::Accept(const v1::WorkResult& result) {
  std::ranges::copy(result.test().episodes(), places_.at(result.id()));
  --missing_;
}

bool Evaluator::IsDue(int64_t updates) const {
  return state_->has_pending() && updates >= state_->pending().due_update();
}

std::optional<v1::EvaluationRecord> Evaluator::Conclude(int64_t updates, double elapsed_s) {
  std::vector<v1::TestSummary> summaries;
  summaries.reserve(episodes_.size());
  for (const auto& episodes : episodes_) summaries.push_back(Summarize(episodes));
  const v1::Verdict verdict = Judge(task_.evaluation(), summaries);
  const v1::PendingEvaluation pending = std::move(*state_->mutable_pending());
  state_->clear_pending();
  if (pending.screen()) {
    if (verdict.walks()) Begin(pending.candidate(), /*screen=*/false, updates);
    return std::nullopt;
  }
  v1::EvaluationRecord* record = pending.final() ? state_->mutable_final() : state_->add_records();
  record->set_update(pending.candidate().version());
  *record->mutable_verdict() = verdict;
  if (pending.final()) return std::nullopt;
  if (verdict.walks() && !state_->has_seconds_to_walk()) {
    state_->set_seconds_to_walk(elapsed_s);
    state_->set_steps_to_walk(pending.candidate().version() * BatchSteps(task_));
  }
  // Of policies that pass, the latest has met the hardest curricula, which no score shows.
  if (verdict.passes() ||
      (verdict.walks() && (!state_->has_best() || !IsBetter(state_->best_verdict(), verdict)))) {
    *state_->mutable_best() = pending.candidate();
    *state_->mutable_best_verdict() = verdict;
  }
  return *record;
}

}  // namespace stride
