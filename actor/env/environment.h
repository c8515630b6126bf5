#ifndef STRIDE_ACTOR_ENV_ENVIRONMENT_H_
#define STRIDE_ACTOR_ENV_ENVIRONMENT_H_

#include <memory>
#include <span>
#include <vector>

#include "actor/env/compiled_task.h"
#include "actor/env/rewards/reward.h"
#include "actor/env/simulation.h"

namespace stride {

struct StepResult {
  v1::Outcome outcome = v1::OUTCOME_RUNNING;
  double reward = 0;
  double tracking = 0;
  // Why, if the step diverged.
  std::string_view divergence{};
};

// The rules of a task's episodes. All that is particular to one robot is in its EnvironmentState,
// so one Environment steps any number of them in any order. For one thread.
class Environment {
 public:
  explicit Environment(std::shared_ptr<const CompiledTask> compiled);

  void SetLevels(const v1::Levels& levels);
  const v1::Task& task() const { return task_; }
  const Simulation& simulation() const { return simulation_; }
  // Whether a state from elsewhere is safe to step.
  bool Fits(const v1::EnvironmentState& state) const;

  // Each leaves the policy's input in the state's memory, and the critic's in its critic frame.
  // Start begins the life of the run's environment number `index`, and Reset its next episode.
  void Start(int index, int64_t batch, v1::EnvironmentState* state);
  void Reset(int64_t batch, v1::EnvironmentState* state);
  // Unless the outcome is RUNNING, Reset must follow. Adds each reward term to `term_sums`.
  StepResult Step(std::span<const float> action, std::span<double> term_sums,
                  v1::EnvironmentState* state);

 private:
  void FollowCourse(v1::EnvironmentState* state);
  void Disturb(int age_steps, Random& random);
  void TrackGait(v1::EnvironmentState* state);
  void GatherFacts(const v1::EnvironmentState& state);
  bool Fell() const;
  void Observe(Random& random, v1::EnvironmentState* state);

  std::shared_ptr<const CompiledTask> compiled_;
  Simulation simulation_;
  std::string levels_;
  v1::Task task_;
  std::optional<Reward> reward_;
  // If the task has footsteps.
  std::optional<PlanFollower> course_;
  int push_steps_ = 1, kick_steps_ = 1, redraw_steps_ = 1;
  StepSignals facts_;
  JointValues targets_rad_{};
  std::vector<float> noise_;
  std::vector<double> terms_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_ENVIRONMENT_H_
