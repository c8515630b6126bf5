#ifndef STRIDE_ACTOR_EVALUATION_WALK_TEST_H_
#define STRIDE_ACTOR_EVALUATION_WALK_TEST_H_

#include <memory>

#include "actor/env/commands/plan_follower.h"
#include "actor/env/compiled_task.h"
#include "actor/env/simulation.h"
#include "common/policy/network.h"

namespace stride {

// Episodes take their shove at different points of the gait.
inline double ShoveAtS(int episode) { return 4 + 0.14 * (episode % 4); }

// At full fidelity, on the ground that the conditions ask for.
absl::StatusOr<std::shared_ptr<const RobotModel>> TestRobot(const CompiledTask& compiled,
                                                            const v1::Conditions& conditions);

// The command of episode `index` of a test.
Command TestCommand(const CompiledTask& compiled, const v1::TestSlice& slice, int index);

// With footsteps, the mode and the plan of episode `index`; otherwise both are empty.
std::string TestMode(const CompiledTask& compiled, const v1::TestSlice& slice, int index);
FootstepPlan TestPlan(const CompiledTask& compiled, const v1::TestSlice& slice, int index);

// The robot and the start of a test episode: nominal but for the conditions and a little scatter.
v1::Randomization TestRandomization(const v1::Conditions& conditions);

// Episode `index` of a test: the mean action, and exact sensors. The arguments must outlive it.
class TestEpisode {
 public:
  // A footstep policy needs a plan that is on the floor.
  TestEpisode(const CompiledTask& compiled, const Network& network, const v1::TestSlice& slice,
              int index, FootstepPlan plan, Simulation* simulation);

  // Along the plan, as PlanFollower::Progress.
  double Progress() const { return course_ ? course_->Progress(memory_.phase()) : 0; }
  // One control step, in which a plan overrides the command. False once the robot has fallen.
  bool Step(Command command, const Simulation::Watcher& watcher = nullptr);
  // The direction is from the robot's heading.
  void Shove(double speed_m_s, double direction_rad);

 private:
  const CompiledTask& compiled_;
  const Network& network_;
  const v1::Conditions& conditions_;
  Simulation& simulation_;
  Random random_;
  v1::SimulationState state_;
  v1::ControlMemory memory_;
  std::optional<PlanFollower> course_;
  Network::Scratch scratch_;
  JointValues targets_rad_{};
  int steps_ = 0, shove_step_;
};

// Runs and measures test episodes. For one thread.
class WalkTest {
 public:
  explicit WalkTest(std::shared_ptr<const CompiledTask> compiled)
      : compiled_(std::move(compiled)) {}

  absl::StatusOr<v1::TestResult> Run(const v1::TestSlice& slice, const Network& network,
                                     const Simulation::Watcher& watcher = nullptr);

 private:
  std::shared_ptr<const CompiledTask> compiled_;
  // For the last conditions.
  std::string conditions_;
  std::optional<Simulation> simulation_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_EVALUATION_WALK_TEST_H_
