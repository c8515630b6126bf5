#ifndef STRIDE_DEPLOY_HELD_JOINTS_H_
#define STRIDE_DEPLOY_HELD_JOINTS_H_

#include <optional>

#include "deploy/mailbox.h"
#include "deploy/readings_monitor.h"

namespace stride {

// Where another program wants a held joint: `share` of the way from its rest pose to `angle_rad`.
struct HeldGoal {
  double angle_rad = 0, share = 0;
};
// In the order of Hardware::JointNames.
using HeldGoals = std::array<HeldGoal, kMaxJoints>;

// From those goals to the held joints' targets. One thread sends, and the controller's calls the
// rest.
class HeldJoints {
 public:
  void Send(const HeldGoals& goals);

  // In every control step in which no policy runs, so that no old goal outlives a run.
  void Forget();
  // Moves the targets of the movable joints by at most `most_rad`, and to within `reach_rad` of
  // their rest pose.
  void Follow(std::span<const BoundJoint> joints, double reach_rad, double most_rad,
              JointValues* targets_rad);

 private:
  Mailbox<HeldGoals> goals_;
  bool wanted_ = false;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_HELD_JOINTS_H_
