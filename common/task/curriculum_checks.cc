#include "common/task/curriculum_checks.h"

#include <map>
#include <set>

#include "common/task/schema.h"
#include "common/task/task.h"

namespace stride {

namespace {

void CheckTiming(const v1::Task& task, const std::string& key, const v1::Curriculum& curriculum,
                 Diagnostics* diagnostics) {
  const v1::Performance &raise = curriculum.raise_above(), &lower = curriculum.lower_below();
  const bool gated = raise.has_tracking() || raise.has_alive(),
             stepped = !curriculum.at_steps().empty();
  if (gated + curriculum.has_over_steps() + curriculum.has_over_fraction() + stepped +
          !curriculum.points().empty() !=
      1)
    return diagnostics->Add(
        key, "needs exactly one of raise_above, over_steps, over_fraction, at_steps and points");
  if (stepped && (curriculum.at_steps_size() != curriculum.stages() ||
                  !std::ranges::is_sorted(curriculum.at_steps())))
    diagnostics->Add(key + ".at_steps", "must be ", curriculum.stages(),
                     " rising numbers, one for each of `stages`");
  if (raise.tracking() == 1) diagnostics->Add(key + ".raise_above", "tracking is never above 1");
  if (raise.alive() == 1) diagnostics->Add(key + ".raise_above", "alive is never above 1");
  if (lower.tracking() > raise.tracking() || lower.alive() > raise.alive())
    diagnostics->Add(key + ".lower_below", "must not be above raise_above");
  if (curriculum.points().empty() == curriculum.from().empty())
    diagnostics->Add(key + ".from", curriculum.from().empty()
                                        ? "this key is required"
                                        : "with points, give the values in them");
  const std::vector<double> steps = TurningSteps(task, curriculum);
  for (int i = 0; i < curriculum.points_size(); ++i) {
    const v1::CurriculumPoint& point = curriculum.points(i);
    const std::string place = Child(key + ".points", i);
    if (point.has_steps() == point.has_fraction()) {
      diagnostics->Add(place, "needs exactly one of steps and fraction");
    } else if (i > 0 && steps[i] < steps[i - 1]) {
      diagnostics->Add(place, "comes at step ", steps[i], ", before the point above it");
    } else if (const bool last = i + 1 == curriculum.points_size();
               last && !point.values().empty()) {
      diagnostics->Add(place,
                       "the last point takes no values: the task's own are in force from there");
    } else if (i == 0 && point.values().empty()) {
      diagnostics->Add(place, "the first point needs values");
    }
  }
}

void CheckValues(const std::string& key, const google::protobuf::Map<std::string, double>& values,
                 v1::Task* task, Diagnostics* diagnostics) {
  for (const std::string& target : SortedKeys(values)) {
    const std::string place = Child(key, target);
    const auto number = NumberRef::Find(task, target);
    if (!number.ok()) {
      diagnostics->Add(place, number.status().message());
    } else if (!target.starts_with("randomization.") && !target.starts_with("commands.") &&
               !target.starts_with("reward.") && target != "observation.noise_level") {
      diagnostics->Add(place,
                       "a curriculum can move observation.noise_level and keys under "
                       "randomization, commands and reward");
    } else if (const std::string why = BoundsProblem(number->bounded_by, values.at(target));
               !why.empty()) {
      diagnostics->Add(place, why);
    }
  }
}

// Ranges must stay the right way up, though their ends move apart.
void CheckEveryTurn(const v1::Task& task, Diagnostics* diagnostics) {
  std::set<double> turns{0};
  for (const auto& [name, curriculum] : task.curricula())
    std::ranges::copy(TurningSteps(task, curriculum), std::inserter(turns, turns.end()));
  constexpr size_t kMostTurns = 1000;
  if (turns.size() > kMostTurns)
    return diagnostics->Add("curricula", "may turn at ", kMostTurns, " step counts at most");
  for (const double steps : turns) {
    v1::Task then = TaskAt(task, LevelsAt(task, steps));
    then.clear_curricula();
    Diagnostics found;
    Complete(&then, "", &found);
    if (!found.empty())
      return diagnostics->Add("curricula",
                              steps == 0 ? "at stage 0" : absl::StrCat("at step ", steps), ", ",
                              found.ToStatus().message());
  }
}

}  // namespace

void CheckCurricula(v1::Task task, Diagnostics* diagnostics) {
  const std::map<std::string, v1::Curriculum> curricula(task.curricula().begin(),
                                                        task.curricula().end());
  std::set<std::string> moved;
  for (const auto& [name, curriculum] : curricula) {
    const std::string key = Child("curricula", name);
    CheckTiming(task, key, curriculum, diagnostics);
    CheckValues(key + ".from", curriculum.from(), &task, diagnostics);
    for (int i = 0; i < curriculum.points_size(); ++i)
      CheckValues(Child(key + ".points", i) + ".values", curriculum.points(i).values(), &task,
                  diagnostics);
    for (const std::string& target :
         curriculum.enabled() ? MovedKeys(curriculum) : std::vector<std::string>()) {
      if (!moved.insert(target).second)
        diagnostics->Add(Child(key + (curriculum.points().empty() ? ".from" : ".points"), target),
                         "another curriculum already moves this key; one with `points` can move it "
                         "more than once");
    }
  }
  if (diagnostics->empty()) CheckEveryTurn(task, diagnostics);
}

}  // namespace stride
