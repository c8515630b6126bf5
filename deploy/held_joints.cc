#include "deploy/held_joints.h"

#include <algorithm>
#include <cmath>

namespace stride {

void HeldJoints::Send(const HeldGoals& goals) {
  for (const auto& [angle_rad, share] : goals) {
    if (!AllSane(std::array{angle_rad, share})) return;
  }
  goals_.draft() = goals;
  goals_.Publish();
}

void HeldJoints::Forget() {
  goals_.Fetch();
  wanted_ = false;
}

void HeldJoints::Follow(std::span<const BoundJoint> joints, double reach_rad, double most_rad,
                        JointValues* targets_rad) {
  wanted_ |= goals_.Fetch();
  for (size_t h = 0; wanted_ && h < joints.size(); ++h) {
    const v1::PolicyJoint& spec = *joints[h].spec;
    if (joints[h].index >= 0 || !spec.movable()) continue;
    const auto [angle_rad, share] = goals_.latest()[h];
    const double offset_rad = std::clamp(share, 0.0, 1.0) * (angle_rad - spec.rest_rad());
    const double goal_rad =
        std::clamp(spec.rest_rad() + std::clamp(offset_rad, -reach_rad, reach_rad), spec.min_rad(),
                   spec.max_rad());
    double& target_rad = (*targets_rad)[h];
    target_rad = std::clamp(goal_rad, target_rad - most_rad, target_rad + most_rad);
  }
}

}  // namespace stride
