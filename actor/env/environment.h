#ifndef STRIDE_ACTOR_ENV_ENVIRONMENT_H_
#define STRIDE_ACTOR_ENV_ENVIRONMENT_H_

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "actor/env/compiled_task.h"
#include "actor/env/disturbances.h"
#include "actor/env/rewards/reward.h"
#include "actor/env/step_signals.h"

namespace stride {

// How a control step ended. The three sets do not overlap, and each lane in one needs a Reset.
struct StepOutcome {
  LaneMask Ended() const { return fell | timed_out | diverged; }

  LaneMask fell = 0, timed_out = 0, diverged = 0;
  // What diverged in the first such lane.
  std::string_view divergence{};
};

// The episodes of a batch of robots, in training and in tests. A control step is Observe, the
// stepper's Infer, Step, and a Reset of the lanes that ended. For one thread.
class Environment {
 public:
  // The robot, the engine and the rules are training's.
  explicit Environment(const std::shared_ptr<const CompiledTask>& compiled)
      : Environment(compiled, compiled->robot, compiled->engine, compiled->bundle.task()) {}
  // `rules` must have the compiled task's control, gait, policy inputs and kind of command.
  Environment(std::shared_ptr<const CompiledTask> compiled, std::shared_ptr<const RobotModel> robot,
              v1::Engine engine, v1::Task rules);
  Environment(const Environment&) = delete;

  void SetLevels(const v1::Levels& levels);
  // The rules at those levels.
  const v1::Task& task() const { return task_; }

  // Gives a lane its random numbers, before its first Reset.
  void Seed(int lane, uint64_t key, uint64_t step) { random_.Seed(lane, key, step); }
  // From now on this lane's commands, or its plan from the next Reset, are these and not drawn. A
  // plan must be on the floor.
  void Prescribe(int lane, const Command& command, FootstepPlan plan = {});

  // Begins new episodes.
  void Reset(LaneMask lanes);
  // Gives new episodes random lengths, so that a run's time-outs do not come all at once.
  void CutShort(LaneMask lanes);
  bool IsCutShort(int lane) const {
    return limits_[lane] < ControlSteps(task_, task_.episode().length_s());
  }
  // Adds the policy's frame, as of the last Step or Reset, to its history.
  void Observe(LaneMask lanes) { stepper_.Observe(lanes); }
  // `actions` are [lane][joint], for at least these lanes.
  StepOutcome Step(LaneMask lanes, std::span<const float> actions,
                   const Simulation::Watcher& watcher = nullptr);

  // Of the last Step.
  const Reward& reward() const { return *reward_; }
  // As of the last Step or Reset.
  std::span<const Lanes> critic_frame() const { return critic_frame_; }
  int age(int lane) const { return ages_[lane]; }
  // Since its last push, kick or punch began, or a great many if the episode has had none.
  float StepsSinceHit(int lane) const {
    return signals_.age_steps[lane] - signals_.hit_age_steps[lane];
  }
  // Along the lane's plan, as PlanFollower::Progress; 0 without footsteps.
  double PlanProgress(int lane) const {
    return followers_.empty() ? 0 : followers_[lane].Progress(stepper_.phase(lane));
  }
  PolicyStepper& stepper() { return stepper_; }
  Simulation& simulation() { return simulation_; }
  const LaneRandom& random() const { return random_; }
  // For expressions over this batch.
  ExpressionCompiler Signals() const {
    return BindStepSignals(task_, compiled_->path, stepper_, simulation_, signals_);
  }

  // A lane's whole state between Observe and Step. It must come last in the archive.
  void Transfer(LaneArchive& archive);

 private:
  void CompileCritic();
  void CompileFallRules();
  LaneMask Fallen(LaneMask lanes, StepOutcome* outcome);
  void BeginCommands(int lane);
  void DrawCommands(int lane);
  // Sets the signals that tell what is to come.
  void Foresee();
  void FollowPlan(int lane);
  LaneMask OffPlan(LaneMask lanes) const;
  // For policy and critic. Returns the lanes in which one is not finite.
  LaneMask MakeFrames(LaneMask lanes);
  void CheckReward(LaneMask lanes, StepOutcome* outcome) const;

  const std::shared_ptr<const CompiledTask> compiled_;
  const v1::Task rules_;
  std::optional<std::string> levels_;
  v1::Task task_;
  Simulation simulation_;
  Disturbances disturbances_;
  PolicyStepper stepper_;
  StepSignals signals_;
  LaneRandom random_;
  std::optional<Reward> reward_;
  BatchProgram make_critic_frame_, apply_fall_rules_;
  std::vector<Lanes> critic_frame_, fall_rules_;
  std::vector<float> noise_half_widths_;
  std::array<int, kLanes> ages_{}, limits_{};
  // Not a number unless the lane steers toward a heading.
  Lanes headings_rad_ = Lanes::All(NAN);
  // One for each lane, if the task has footsteps.
  std::vector<PlanFollower> followers_;
  LaneMask prescribed_ = 0;
  std::array<FootstepPlan, kLanes> prescribed_plans_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_ENVIRONMENT_H_
