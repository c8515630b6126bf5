#ifndef STRIDE_ACTOR_ENV_DISTURBANCES_H_
#define STRIDE_ACTOR_ENV_DISTURBANCES_H_

#include <vector>

#include "actor/env/simulation.h"

namespace stride {

// A unit vector, uniform over the sphere.
Vector3 RandomDirection(Random& random);

// Pushes, kicks, punches, and held joints that another program moves.
class Disturbances {
 public:
  Disturbances(const RobotModel& robot, const v1::Wander& wander);

  // Before each control step of these lanes, whose episodes are `ages` steps old.
  void Apply(const v1::Task& task, LaneMask lanes, const std::array<int, kLanes>& ages,
             const LaneRandom& random, Simulation* simulation);

  void Transfer(LaneArchive& archive) { archive.Rows(wander_steps_rad_, quiet_); }

 private:
  void PickPose(const v1::Wander& wander, int steps, int lane, Random random,
                Simulation* simulation);

  // 1 in an episode with no push, kick or punch.
  Lanes quiet_;
  std::vector<int> wandering_joints_;
  // How far each moves in a control step.
  std::vector<Lanes> wander_steps_rad_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_DISTURBANCES_H_
