#include "actor/evaluation/arm_poses.h"

#include <algorithm>
#include <cmath>

namespace stride {

namespace {

constexpr int kProposals = 8, kDrawsEach = 25;
constexpr double kDrawRad = 0.06;
// How far above its shoulder a hand may go, as a share of the base's height.
constexpr double kAboveShoulder = 0.043;

Vector3 Corner(const Vector3& low_m, const Vector3& high_m, int index) {
  return {(index & 1 ? high_m : low_m)[0], (index & 2 ? high_m : low_m)[1],
          (index & 4 ? high_m : low_m)[2]};
}

// Of the box around a body's origin and all that is fixed to it, in its own frame.
void AddCorners(const mjModel& model, const mjData& data, int body, std::vector<Probe>* corners) {
  Vector3 low_m{}, high_m{};
  for (int geom = 0; geom < model.ngeom; ++geom) {
    if (model.body_weldid[model.geom_bodyid[geom]] != body) continue;
    const Vector3 centre_m = VectorAt(model.geom_aabb, 2 * geom),
                  half_m = VectorAt(model.geom_aabb, 2 * geom + 1);
    for (int i = 0; i < 8; ++i) {
      Vector3 offset_m;
      mju_mulMatVec3(offset_m.data(), data.geom_xmat + 9 * geom,
                     Corner(Minus(centre_m, half_m), Plus(centre_m, half_m), i).data());
      const Vector3 point_m = QuaternionAt(data.xquat, body)
                                  .WorldToBody(Minus(Plus(VectorAt(data.geom_xpos, geom), offset_m),
                                                     VectorAt(data.xpos, body)));
      for (int axis = 0; axis < 3; ++axis) {
        low_m[axis] = std::min(low_m[axis], point_m[axis]);
        high_m[axis] = std::max(high_m[axis], point_m[axis]);
      }
    }
  }
  for (int i = 0; i < 8; ++i) corners->push_back({body, Corner(low_m, high_m, i)});
}

}  // namespace

ArmPoses::ArmPoses(const RobotModel& robot)
    : robot_(robot), data_(mj_makeData(robot.nominal.get())) {
  const mjModel& model = *robot.nominal;
  std::ranges::copy(std::array{0, 0, 0, 1, 0, 0, 0}, data_->qpos);
  ReachOf(robot.RestPose());
  for (const v1::Side side : {v1::SIDE_LEFT, v1::SIDE_RIGHT}) {
    // Bodies are numbered from the trunk outward.
    int shoulder = model.nbody, hand = 0;
    for (int j = 0; std::cmp_less(j, robot.joints.size()); ++j) {
      const JointSpec& joint = robot.joints[j];
      if (joint.side != side || !Covers("arms", joint)) continue;
      const auto leader = std::ranges::find(joints_, joint.mirror_name,
                                            [&](int other) { return robot.joints[other].name; });
      leaders_.push_back(leader == joints_.end() ? -1 : *leader);
      joints_.push_back(j);
      shoulder = std::min(shoulder, model.dof_bodyid[joint.dof_index]);
      hand = std::max(hand, model.dof_bodyid[joint.dof_index]);
    }
    if (hand == 0) continue;
    AddCorners(model, *data_, hand, &corners_);
    limits_.highest_m = VectorAt(data_->xpos, shoulder)[2] + kAboveShoulder * robot.rest_height_m;
  }
  limits_.rearmost_m = ReachOf(robot.RestPose()).rearmost_m;
}

ArmPoses::Reach ArmPoses::ReachOf(const JointValues& pose_rad) {
  for (int j = 0; const JointSpec& joint : robot_.joints)
    data_->qpos[joint.qpos_index] = pose_rad[j++];
  mj_kinematics(robot_.nominal.get(), data_.get());
  Reach reach{INFINITY, -INFINITY};
  for (const auto& [body, point_m] : corners_) {
    const Vector3 at_m =
        Plus(VectorAt(data_->xpos, body), QuaternionAt(data_->xquat, body).BodyToWorld(point_m));
    reach = {std::min(reach.rearmost_m, at_m[0]), std::max(reach.highest_m, at_m[2])};
  }
  return reach;
}

JointValues ArmPoses::Next(const JointValues& now_rad, Random& random) {
  for (int proposal = 0; proposal < kProposals; ++proposal) {
    JointValues goal_rad = now_rad;
    for (int i = 0; const int j : joints_) {
      const JointSpec& joint = robot_.joints[j];
      const int leader = leaders_[i++];
      if (leader >= 0) goal_rad[j] = joint.mirror_sign * goal_rad[leader];
      for (int draw = 0; leader < 0 && draw < kDrawsEach; ++draw)
        goal_rad[j] =
            std::clamp(goal_rad[j] + random.Within(kDrawRad), joint.min_rad, joint.max_rad);
    }
    const Reach reach = ReachOf(goal_rad);
    if (reach.rearmost_m >= limits_.rearmost_m && reach.highest_m <= limits_.highest_m)
      return goal_rad;
  }
  return now_rad;
}

}  // namespace stride
