#include "common/task/curriculum_stages.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/task/schema.h"

namespace stride {

namespace {

double ValueAt(const v1::Task& task, const v1::Curriculum& curriculum, const std::string& key,
               double own, int stage) {
  const double position = static_cast<double>(stage) / curriculum.stages();
  if (curriculum.points().empty()) return std::lerp(curriculum.from().at(key), own, position);
  std::vector<std::pair<int, double>> knots;
  for (int i = 0; i < curriculum.points_size(); ++i) {
    if (const auto& values = curriculum.points(i).values(); values.contains(key))
      knots.emplace_back(i, values.at(key));
  }
  knots.emplace_back(knots.back().first + 1, own);
  const auto next =
      std::ranges::find_if(knots, [&](const auto& knot) { return knot.first > position; });
  if (next == knots.begin() || next == knots.end()) return next == knots.end() ? own : next->second;
  const std::vector<double> steps = TurningSteps(task, curriculum);
  const auto [from, start] = *(next - 1);
  const int before = static_cast<int>(position);
  const double now = std::lerp(steps[before], steps[before + 1], position - before),
               span = steps[next->first] - steps[from];
  return std::lerp(start, next->second, span > 0 ? (now - steps[from]) / span : 0);
}

}  // namespace

std::vector<std::string> MovedKeys(const v1::Curriculum& curriculum) {
  std::set<std::string> keys;
  for (const auto& [key, value] : curriculum.from()) keys.insert(key);
  for (const v1::CurriculumPoint& point : curriculum.points()) {
    for (const auto& [key, value] : point.values()) keys.insert(key);
  }
  return {keys.begin(), keys.end()};
}

std::vector<double> TurningSteps(const v1::Task& task, const v1::Curriculum& curriculum) {
  const auto length = static_cast<double>(task.steps());
  if (curriculum.has_over_steps())
    return {curriculum.over_steps().min(), curriculum.over_steps().max()};
  if (curriculum.has_over_fraction())
    return {length * curriculum.over_fraction().min(), length * curriculum.over_fraction().max()};
  std::vector<double> steps(curriculum.at_steps().begin(), curriculum.at_steps().end());
  for (const v1::CurriculumPoint& point : curriculum.points())
    steps.push_back(point.has_steps() ? point.steps() : length * point.fraction());
  return steps;
}

int StageAt(const v1::Task& task, const v1::Curriculum& curriculum, double steps) {
  const std::vector<double> turns = TurningSteps(task, curriculum);
  const int passed = static_cast<int>(std::ranges::upper_bound(turns, steps) - turns.begin());
  if (passed == 0 || !curriculum.at_steps().empty()) return passed;
  if (std::cmp_equal(passed, turns.size())) return LastStage(curriculum);
  return curriculum.stages() * (passed - 1) +
         static_cast<int>(curriculum.stages() * (steps - turns[passed - 1]) /
                          (turns[passed] - turns[passed - 1]));
}

v1::Levels LevelsAt(const v1::Task& task, double steps) {
  v1::Levels levels;
  for (const auto& [name, curriculum] : task.curricula()) {
    if (curriculum.enabled()) (*levels.mutable_stages())[name] = StageAt(task, curriculum, steps);
  }
  return levels;
}

v1::Task TaskAt(const v1::Task& task, const v1::Levels& levels) {
  v1::Task result = task;
  for (const auto& [name, curriculum] : task.curricula()) {
    if (!curriculum.enabled()) continue;
    const auto level = levels.stages().find(name);
    for (const std::string& key : MovedKeys(curriculum)) {
      const NumberRef number = NumberRef::Find(&result, key).value();
      number.Set(ValueAt(task, curriculum, key, number.Get(),
                         level == levels.stages().end() ? 0 : level->second));
    }
  }
  return result;
}

std::vector<v1::Task> ExtremesOf(const v1::Task& task) {
  std::vector<v1::Task> tasks;
  for (bool last = false; !last;) {
    v1::Levels levels;
    last = true;
    for (const auto& [name, curriculum] : task.curricula()) {
      const int stage = (*levels.mutable_stages())[name] =
          std::min(curriculum.stages() * static_cast<int>(tasks.size()), LastStage(curriculum));
      last &= stage == LastStage(curriculum);
    }
    tasks.push_back(TaskAt(task, levels));
  }
  return tasks;
}

double CurriculumValue(const v1::Task& task, const std::string& name, int stage) {
  v1::Levels levels;
  (*levels.mutable_stages())[name] = stage;
  v1::Task staged = TaskAt(task, levels);
  return NumberRef::Find(&staged, MovedKeys(task.curricula().at(name))[0])->Get();
}

}  // namespace stride
