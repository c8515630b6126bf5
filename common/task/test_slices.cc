#include "common/task/test_slices.h"

#include <algorithm>

#include "common/lanes/lanes.h"
#include "common/task/command_bands.h"

namespace stride {

v1::TestSlice TestSubject::Episodes(const v1::Conditions& conditions, uint64_t seed, int episodes,
                                    double length_s) const {
  v1::TestSlice test;
  *test.mutable_conditions() = conditions;
  *test.mutable_trained() = trained;
  if (HasFootsteps(task) && !conditions.has_rise_m())
    test.mutable_conditions()->set_rise_m(
        std::min(conditions.rise_m(), trained.steps().max_rise_m()));
  test.set_seed(seed);
  test.set_episodes(episodes);
  test.set_count(episodes);
  test.set_length_s(length_s);
  return test;
}

v1::TestSlice TestSubject::Sample(v1::Conditions conditions, uint64_t seed, int episodes,
                                  double length_s) const {
  if (!HasFootsteps(task) && !GivesCommands(conditions)) conditions.set_vy_m_s(0);
  return Episodes(conditions, seed, episodes, length_s);
}

v1::TestSlice TestSubject::WalkTest(const v1::Conditions& conditions, uint64_t seed, int episodes,
                                    double length_s) const {
  if (!HasFootsteps(task))
    return Episodes(conditions, seed,
                    std::max(episodes, GivesCommands(conditions) ? 1 : BandCount(trained)),
                    length_s);
  const v1::Footsteps& footsteps = task.commands().footsteps();
  const int modes = conditions.has_mode() ? 1 : static_cast<int>(ModesOf(footsteps).size());
  return Episodes(conditions, seed, episodes * modes, PlanTimeLimitS(task, footsteps.steps()));
}

v1::TestSlice TestSubject::Screen(uint64_t seed) const {
  return WalkTest({}, seed, HasFootsteps(task) ? 1 : 4, 6);
}

std::vector<v1::TestSlice> TestSubject::Trials(uint64_t seed, int episodes) const {
  const auto& trials = task.evaluation().trials();
  std::vector<v1::TestSlice> tests;
  for (const std::string& name : SortedKeys(trials))
    tests.push_back(WalkTest(trials.at(name).conditions(), seed, episodes));
  return tests;
}

double PlanTimeLimitS(const v1::Task& task, int footsteps) {
  constexpr int kSpareSteps = 3;
  const bool waits = task.commands().footsteps().advance() == v1::ADVANCE_ON_ARRIVAL;
  return PlanDurationS(task, footsteps + kSpareSteps) * (waits ? 2 : 1);
}

std::vector<v1::TestSlice> Slices(const v1::TestSlice& test, bool batched) {
  const int each = batched ? kLanes : 1;
  std::vector<v1::TestSlice> slices;
  for (int first = 0; first < test.episodes(); first += each) {
    slices.push_back(test);
    slices.back().set_first(first);
    slices.back().set_count(std::min(each, test.episodes() - first));
  }
  return slices;
}

}  // namespace stride
