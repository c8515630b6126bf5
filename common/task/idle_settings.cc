#include "common/task/idle_settings.h"

#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "common/task/schema.h"
#include "common/task/task.h"

namespace stride {

namespace {

double Reach(const v1::Range& range) {
  return std::max(std::abs(range.min()), std::abs(range.max()));
}

class Search {
 public:
  explicit Search(const v1::Task& task) : task_(task), extremes_(ExtremesOf(task)) {
    for (const std::string& name : SortedKeys(task.curricula())) InCurriculum(name);
    InDisturbances();
    if (!HasFootsteps(task)) InCommands();
    for (const std::string& name : SortedKeys(task.reward().terms())) InTerm(name);
  }

  std::vector<std::string> found;

 private:
  template <typename... Parts>
  void Add(bool idle, const Parts&... parts) {
    if (idle) found.push_back(absl::StrCat(parts...));
  }
  bool Ever(const std::function<bool(const v1::Task&)>& holds) const {
    return std::ranges::any_of(extremes_, holds);
  }

  void InCurriculum(const std::string& name) {
    const v1::Curriculum& curriculum = task_.curricula().at(name);
    if (!curriculum.enabled()) return;
    const std::string key = "curricula." + name;
    for (const std::string& moved : MovedKeys(curriculum)) {
      const auto value_in = [&](v1::Task& task) { return NumberRef::Find(&task, moved)->Get(); };
      Add(std::ranges::all_of(
              extremes_,
              [&](v1::Task& task) { return value_in(task) == value_in(extremes_.back()); }),
          key, ": ", moved, " never moves, since it starts at the task's own value");
    }
    const auto steps = static_cast<double>(task_.steps());
    if (const std::vector<double> turns = TurningSteps(task_, curriculum); !turns.empty()) {
      const bool late = turns.front() >= steps;
      Add(late, key,
          absl::StrFormat(": it never moves, since it begins at step %.0f of %.0f", turns.front(),
                          steps));
      Add(!late && turns.back() > steps, key,
          absl::StrFormat(": it ends at step %.0f, after the run's %.0f", turns.back(), steps));
      return;
    }
    // An episode that counts must begin at the present stage, and a good one runs its full length.
    const double episodes = std::max(curriculum.episodes(), task_.rollout().environments());
    const double least_steps = curriculum.stages() * episodes *
                               ControlSteps(task_, task_.episode().length_s()) *
                               curriculum.raise_above().alive();
    Add(least_steps > steps, key,
        absl::StrFormat(": its stages need at least %.0f steps, and the run has %.0f", least_steps,
                        steps));
  }

  void InDisturbances() {
    const auto comes = [&](const v1::Task& task, double interval_s) {
      return ControlSteps(task, interval_s) < ControlSteps(task, task.episode().length_s());
    };
    const v1::Randomization& own = task_.randomization();
    Add(own.push().speed_m_s() > 0 && !Ever([&](const v1::Task& task) {
          return comes(task, task.randomization().push().interval_s());
        }),
        "randomization.push: it never comes, since an episode is over by interval_s");
    Add(own.kick().speed_m_s() + own.kick().spin_rad_s() > 0 && !Ever([&](const v1::Task& task) {
          return comes(task, task.randomization().kick().interval_s());
        }),
        "randomization.kick: it never comes, since an episode is over by interval_s");
    Add(!Ever([](const v1::Task& task) { return task.randomization().quiet_probability() < 1; }),
        "randomization.quiet_probability: no push, kick or punch ever comes");
  }

  void InCommands() {
    const auto top_m_s = [](const v1::Task& task) {
      return std::hypot(Reach(task.commands().vx_m_s()), Reach(task.commands().vy_m_s()));
    };
    Add(top_m_s(task_) > 0 && top_m_s(task_) <= task_.commands().deadband_m_s(),
        "commands.deadband_m_s: it turns every planar command into zero");
    Add(task_.commands().stand_probability() == 1 || task_.commands().drop_probability() == 1,
        "commands: every command is zero");
  }

  void InTerm(const std::string& name) {
    const v1::RewardTerm& term = task_.reward().terms().at(name);
    const std::string key = "reward.terms." + name;
    const auto stands = [](const v1::Task& task) {
      const v1::Commands& commands = task.commands();
      const bool slow =
          std::max(commands.vx_m_s().min(), -commands.vx_m_s().max()) < commands.deadband_m_s();
      return HasFootsteps(task) || commands.stand_probability() > 0 ||
             commands.drop_probability() > 0 || slow;
    };
    Add(term.when() == v1::WHEN_STANDING && !Ever(stands), key,
        ": it counts only while standing, which is never commanded");
    for (const std::string& parameter : SortedKeys(term.params()))
      Add(!absl::StrContains(term.expr(), parameter), key, ".params.", parameter,
          ": the expression does not use it");
  }

  const v1::Task& task_;
  std::vector<v1::Task> extremes_;
};

}  // namespace

std::vector<std::string> IdleSettings(const v1::Task& task) { return Search(task).found; }

}  // namespace stride
