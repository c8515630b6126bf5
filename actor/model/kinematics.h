#ifndef STRIDE_ACTOR_MODEL_KINEMATICS_H_
#define STRIDE_ACTOR_MODEL_KINEMATICS_H_

#include "actor/model/robot_model.h"

namespace stride {

// Where a robot's parts are in a pose, with its base at the origin. The robot must outlive it.
class Kinematics {
 public:
  // In the rest pose.
  explicit Kinematics(const RobotModel& robot) : robot_(robot), data_(mj_makeData(model())) {
    Pose(robot.RestPose());
  }

  // Of the driven joints, with the held ones at their pose.
  void Pose(const JointValues& pose_rad);

  // The middle of a sole's underside.
  Vector3 SoleM(int foot) const;
  // What holds the pose, with half the weight on each sole under the centre of mass.
  JointValues StandingTorquesNm() const;
  BodyPoints Points() const {
    return {VectorAt(data_->subtree_com, robot_.base), {SoleM(0), SoleM(1)}};
  }

  const RobotModel& robot() const { return robot_; }
  const mjModel* model() const { return robot_.nominal.get(); }
  mjData* data() const { return data_.get(); }

 private:
  const RobotModel& robot_;
  Owned<mjData> data_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_KINEMATICS_H_
