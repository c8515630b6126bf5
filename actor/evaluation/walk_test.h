#ifndef STRIDE_ACTOR_EVALUATION_WALK_TEST_H_
#define STRIDE_ACTOR_EVALUATION_WALK_TEST_H_

#include <memory>

#include "actor/env/environment.h"
#include "common/policy/network.h"
#include "common/task/command_bands.h"
#include "common/task/test_slices.h"

namespace stride {

// Episodes take their shove at different points of the gait.
inline double ShoveAtS(int episode) { return 4 + 0.14 * (episode % 4); }

// At full fidelity, on the ground that the conditions ask for.
absl::StatusOr<std::shared_ptr<const RobotModel>> TestRobot(const CompiledTask& compiled,
                                                            const v1::Conditions& conditions);

// With footsteps, the mode and the plan of episode `index`; otherwise both are empty.
std::string TestMode(const CompiledTask& compiled, const v1::TestSlice& slice, int index);
FootstepPlan TestPlan(const CompiledTask& compiled, const v1::TestSlice& slice, int index);

// The robot and the start of a test episode: nominal but for the conditions and a little scatter.
v1::Randomization TestRandomization(const v1::Conditions& conditions);

// What counts as a fall in a test.
v1::Episode TestFallRules();
// The task with a test's robot, pushes and falls, and with nothing to learn from.
v1::Task TestRules(v1::Task task, const v1::Conditions& conditions);
// The key of the random numbers of episode `index`.
inline uint64_t TestKey(uint64_t seed, int index) {
  return Random(seed, Stream::kTest, index).Next();
}

// The shoves of one episode.
class Shoves {
 public:
  Shoves() = default;
  Shoves(const v1::Task& task, const v1::Conditions& conditions, double length_s, uint64_t seed,
         int index);

  // Before each control step.
  void Apply(int step, int lane, Simulation* simulation) const;

 private:
  double speed_m_s_ = 0;
  // Each one's step and direction.
  std::vector<std::pair<int, double>> planned_;
};

// The direction is from the robot's heading.
void Shove(int lane, double speed_m_s, double direction_rad, Simulation* simulation);

// Episodes of a test, side by side: the mean action, and exact sensors.
class TestEpisodes {
 public:
  // On MuJoCo, unless the slice asks for the engine that trains.
  static absl::StatusOr<std::unique_ptr<TestEpisodes>> Create(
      const std::shared_ptr<const CompiledTask>& compiled, const v1::TestSlice& slice);

  // Starts episode `index` in a lane. A footstep policy needs a plan that is on the floor.
  void Begin(int lane, uint64_t seed, int index, const Command& command, FootstepPlan plan);
  // One control step. Returns those of these lanes that are still up.
  LaneMask Step(LaneMask lanes, const Network& network,
                const Simulation::Watcher& watcher = nullptr);

  Environment& environment() { return environment_; }

 private:
  TestEpisodes(const std::shared_ptr<const CompiledTask>& compiled,
               std::shared_ptr<const RobotModel> robot, const v1::TestSlice& slice);

  const v1::Conditions conditions_;
  const double length_s_;
  Environment environment_;
  std::array<Shoves, kLanes> shoves_;
};

// Runs and measures test episodes. For one thread.
class WalkTest {
 public:
  explicit WalkTest(std::shared_ptr<const CompiledTask> compiled)
      : compiled_(std::move(compiled)) {}

  // A watcher sees the slice's first episode in lane 0.
  absl::StatusOr<v1::TestResult> Run(const v1::TestSlice& slice, const Network& network,
                                     const Simulation::Watcher& watcher = nullptr);

 private:
  void RunBatch(const v1::TestSlice& slice, int first, int count, const Network& network,
                const Simulation::Watcher& watcher, v1::TestResult* result);

  std::shared_ptr<const CompiledTask> compiled_;
  // For the last conditions and engine.
  std::string setting_;
  std::unique_ptr<TestEpisodes> episodes_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_EVALUATION_WALK_TEST_H_
