#include "services/testing.h"

#include <atomic>
#include <thread>

#include "actor/walk_test.h"
#include "common/walk_verdict.h"
#include "services/lookup.h"
#include "services/machine.h"

namespace stride {

absl::StatusOr<std::vector<v1::TestSummary>> RunTests(const Policy& policy,
                                                      std::span<const v1::TestSlice> tests) {
  ABSL_ASSIGN_OR_RETURN(const auto problem, ProblemOf(policy));
  std::vector<v1::TestSlice> slices;
  for (const v1::TestSlice& test : tests)
    std::ranges::copy(Slices(test, 1), std::back_inserter(slices));
  std::vector<absl::StatusOr<v1::TestResult>> results(slices.size());
  {
    std::atomic<size_t> next = 0;
    std::vector<std::jthread> threads(std::min<size_t>(UsableCores(), slices.size()));
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        WalkTest test(problem);
        for (size_t i = next++; i < slices.size(); i = next++)
          results[i] = test.Run(slices[i], policy.network());
      });
    }
  }
  std::vector<v1::TestSummary> summaries;
  auto result = results.begin();
  for (const v1::TestSlice& test : tests) {
    std::vector<v1::EpisodeMeasures> episodes;
    for (int i = 0; i < test.episodes(); ++i, ++result) {
      ABSL_RETURN_IF_ERROR(result->status());
      episodes.push_back((*result)->episodes(0));
    }
    summaries.push_back(Summarize(episodes));
  }
  return summaries;
}

absl::StatusOr<v1::Verdict> Evaluate(const Policy& policy, const v1::Conditions& conditions,
                                     uint64_t seed, int episodes, bool with_trials) {
  ABSL_ASSIGN_OR_RETURN(const auto problem, ProblemOf(policy));
  const v1::Evaluation evaluation =
      with_trials ? problem->bundle.task().evaluation() : v1::Evaluation();
  std::vector<v1::TestSlice> tests = TestsOf(evaluation, seed);
  *tests[0].mutable_conditions() = conditions;
  for (v1::TestSlice& test : tests) test.set_episodes(episodes);
  ABSL_ASSIGN_OR_RETURN(const auto summaries, RunTests(policy, tests));
  return Judge(evaluation, summaries);
}

}  // namespace stride
