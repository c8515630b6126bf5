#ifndef STRIDE_ACTOR_EVALUATION_ARM_POSES_H_
#define STRIDE_ACTOR_EVALUATION_ARM_POSES_H_

#include <vector>

#include "actor/model/robot_model.h"
#include "common/base/random.h"

namespace stride {

// Draws the poses of arms that wander: in mirror image, anywhere in their joints' ranges, but with
// the hands no further back than at rest and not above the shoulders. The robot must outlive it.
class ArmPoses {
 public:
  explicit ArmPoses(const RobotModel& robot);

  // Indices into the robot's joints.
  const std::vector<int>& joints() const { return joints_; }

  // A pose near `now_rad`, or that one itself if none was found. Only the arms' entries change.
  JointValues Next(const JointValues& now_rad, Random& random);

 private:
  struct Reach {
    double rearmost_m, highest_m;
  };
  // Of the corners of the hands' bounding boxes, from the base.
  Reach ReachOf(const JointValues& pose_rad);

  const RobotModel& robot_;
  Owned<mjData> data_;
  std::vector<int> joints_;
  // For each of those, the joint that it mirrors, or -1 if it is drawn.
  std::vector<int> leaders_;
  // Each is a body, and a point in its frame.
  std::vector<Probe> corners_;
  Reach limits_{};
};

}  // namespace stride

#endif  // STRIDE_ACTOR_EVALUATION_ARM_POSES_H_
