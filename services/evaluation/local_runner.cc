#include "services/evaluation/local_runner.h"

#include <atomic>
#include <thread>

#include "actor/evaluation/gait_analyzer.h"
#include "actor/evaluation/walk_test.h"
#include "common/task/walk_verdict.h"
#include "services/platform/process.h"
#include "services/platform/resolve_names.h"

namespace stride {

absl::StatusOr<Subject> Subject::Of(const Policy& policy) {
  ABSL_ASSIGN_OR_RETURN(auto compiled, CompiledTaskOf(policy));
  return Subject{&policy, std::move(compiled)};
}

absl::StatusOr<std::vector<TestOutcome>> RunTests(const Subject& subject,
                                                  std::span<const v1::TestSlice> tests,
                                                  bool with_gait) {
  std::vector<v1::TestSlice> slices;
  for (const v1::TestSlice& test : tests) {
    // A gait is measured on one robot at a time.
    const int side_by_side = test.on_training_engine() && !with_gait ? kLanes : 1;
    std::ranges::copy(Slices(test, side_by_side), std::back_inserter(slices));
  }
  std::vector<absl::StatusOr<v1::TestResult>> results(slices.size());
  std::vector<v1::GaitReport> gaits(slices.size());
  {
    std::atomic<size_t> next = 0;
    std::vector<std::jthread> threads(std::min<size_t>(UsableCores(), slices.size()));
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        WalkTest test(subject.compiled);
        for (size_t i = next++; i < slices.size(); i = next++) {
          GaitAnalyzer analyzer(TestCommand(*subject.compiled, slices[i], slices[i].first()),
                                ShoveAtS(slices[i].first()));
          results[i] = test.Run(
              slices[i], subject.policy->network(),
              with_gait ? std::bind_front(&GaitAnalyzer::Add, &analyzer) : Simulation::Watcher());
          gaits[i] = analyzer.Finish();
        }
      });
    }
  }
  std::vector<TestOutcome> outcomes;
  size_t next = 0;
  for (const v1::TestSlice& test : tests) {
    const size_t first = next;
    std::vector<v1::EpisodeMeasures> episodes;
    for (; std::cmp_less(episodes.size(), test.episodes()); ++next) {
      ABSL_RETURN_IF_ERROR(results[next].status());
      std::ranges::copy(results[next]->episodes(), std::back_inserter(episodes));
    }
    outcomes.push_back(
        {Summarize(episodes), MeanOf(std::span(gaits).subspan(first, next - first))});
  }
  return outcomes;
}

absl::StatusOr<Evaluation> Evaluate(const Subject& subject, const v1::Conditions& conditions,
                                    uint64_t seed, int episodes, bool with_trials) {
  const v1::Evaluation declared = with_trials ? subject.task().evaluation() : v1::Evaluation();
  std::vector<v1::TestSlice> tests = TestsOf(subject.task(), seed, episodes);
  tests[0] = WalkTestOf(subject.task(), conditions, seed, episodes);
  tests.resize(1 + declared.trials_size());
  ABSL_ASSIGN_OR_RETURN(const auto walk, RunTests(subject, std::span(tests).first(1), true));
  ABSL_ASSIGN_OR_RETURN(const auto trials, RunTests(subject, std::span(tests).subspan(1), false));
  std::vector summaries{walk[0].summary};
  for (const TestOutcome& trial : trials) summaries.push_back(trial.summary);
  return Evaluation{Judge(declared, summaries), walk[0].gait};
}

}  // namespace stride
