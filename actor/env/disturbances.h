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

  // At the start of these lanes' episodes.
  void Reset(const v1::Task& task, LaneMask lanes, const LaneRandom& random);
  // Before each control step of these lanes, whose episodes are `ages` steps old. Returns the lanes
  // that it pushed, kicked or punched.
  LaneMask Apply(const v1::Task& task, LaneMask lanes, const std::array<int, kLanes>& ages,
                 const LaneRandom& random, Simulation* simulation);
  // The control steps that pass before each lane's next push, kick or punch, or kNever.
  Lanes StepsToHit(const v1::Task& task, const std::array<int, kLanes>& ages) const;
  static constexpr int kNever = 1000000;

  void Transfer(LaneArchive& archive) { archive.Rows(wander_steps_rad_, quiet_, steps_to_punch_); }

 private:
  void PickPose(const v1::Wander& wander, int steps, int lane, Random random,
                Simulation* simulation);

  // 1 in an episode with no push, kick or punch.
  Lanes quiet_;
  Lanes steps_to_punch_;
  // The bodies that an aimed punch chooses from.
  std::vector<int> extremities_;
  std::vector<int> wandering_joints_;
  // How far each moves in a control step.
  std::vector<Lanes> wander_steps_rad_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_DISTURBANCES_H_
