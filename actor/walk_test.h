#ifndef STRIDE_ACTOR_WALK_TEST_H_
#define STRIDE_ACTOR_WALK_TEST_H_

#include <memory>

#include "actor/plant.h"
#include "actor/problem.h"
#include "common/network.h"

namespace stride {

absl::Status CheckPayload(const RobotModel& robot, const v1::Conditions& conditions);

// The command of episode `index` of a test.
Command TestCommand(const v1::TestSlice& slice, int index);

// The robot and the start of a test episode: nominal but for the conditions and a little scatter.
v1::Randomization TestRandomization(const v1::Conditions& conditions);

// Runs test episodes: the mean action, exact sensors, and physics at full fidelity. For one thread.
class WalkTest {
 public:
  explicit WalkTest(std::shared_ptr<const Problem> problem);

  absl::StatusOr<v1::TestResult> Run(const v1::TestSlice& slice, const Network& network);

 private:
  v1::EpisodeMeasures RunEpisode(const v1::TestSlice& slice, int index, const Network& network);

  std::shared_ptr<const Problem> problem_;
  Plant plant_;
  v1::PlantState state_;
  Network::Scratch scratch_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_WALK_TEST_H_
