#include "services/evaluation/local_runner.h"

#include <atomic>
#include <thread>

#include "actor/evaluation/gait_analyzer.h"
#include "actor/evaluation/walk_test.h"
#include "common/task/test_summary.h"
#include "common/task/walk_verdict.h"
#include "services/platform/process.h"

namespace stride {

void OnAllCores(size_t count, const std::function<std::function<void(size_t)>()>& make_work) {
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> threads(std::min<size_t>(UsableCores(), count));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      const std::function<void(size_t)> work = make_work();
      for (size_t index = next++; index < count; index = next++) work(index);
    });
  }
}

absl::StatusOr<std::vector<TestOutcome>> RunTests(const Subject& subject,
                                                  std::span<const v1::TestSlice> tests,
                                                  bool with_gait) {
  std::vector<v1::TestSlice> slices;
  for (const v1::TestSlice& test : tests) {
    // A gait is measured on one robot at a time.
    const bool batched =
        test.on_training_engine() && subject.compiled->engine == v1::ENGINE_BATCHED && !with_gait;
    std::ranges::copy(Slices(test, batched), std::back_inserter(slices));
  }
  std::vector<absl::StatusOr<v1::TestResult>> results(slices.size());
  std::vector<v1::GaitReport> gaits(slices.size());
  OnAllCores(slices.size(), [&] {
    return [&, test = std::make_shared<WalkTest>(subject.compiled)](size_t i) {
      const v1::TestSlice& slice = slices[i];
      GaitAnalyzer analyzer(
          *subject.compiled->test_robot,
          HasFootsteps(subject.task()) ? Command() : TestCommand(slice, slice.first()).command,
          ShoveAtS(slice.first()));
      const auto watch = [&](const Simulation& simulation) {
        analyzer.Add(simulation.StateOf(0), simulation.weight_n()[0]);
      };
      results[i] =
          test->Run(slice, subject.policy->network(), with_gait ? watch : Simulation::Watcher());
      gaits[i] = analyzer.Finish();
    };
  });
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

absl::StatusOr<Evaluation> Evaluate(const Subject& subject, const v1::TestSlice& walk_test,
                                    std::optional<int> trial_episodes) {
  const v1::Evaluation declared = trial_episodes ? subject.task().evaluation() : v1::Evaluation();
  std::vector<v1::TestSlice> tests;
  if (trial_episodes) tests = subject.tests().Trials(walk_test.seed(), *trial_episodes);
  for (v1::TestSlice& test : tests) test.set_on_training_engine(walk_test.on_training_engine());
  ABSL_ASSIGN_OR_RETURN(const auto walk, RunTests(subject, {&walk_test, 1}, true));
  ABSL_ASSIGN_OR_RETURN(const auto trials, RunTests(subject, tests, false));
  std::vector summaries{walk[0].summary};
  for (const TestOutcome& trial : trials) summaries.push_back(trial.summary);
  return Evaluation{Judge(declared, summaries), walk[0].gait};
}

}  // namespace stride
