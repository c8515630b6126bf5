#ifndef STRIDE_DEPLOY_NAVIGATOR_H_
#define STRIDE_DEPLOY_NAVIGATOR_H_

#include <atomic>
#include <functional>
#include <mutex>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "common/footsteps/plan.h"
#include "common/footsteps/planner.h"
#include "deploy/mailbox.h"

namespace stride {

// Leads a footstep policy along plans. Positions are in the frame of the sensors'
// `position_world_m`, and headings in that of their orientation. The controller calls Step and
// Reset, which never allocate, lock or wait. Any other thread may call the rest.
class Navigator {
 public:
  // Both need a robot that is running and stands. They check the whole way from where it stands
  // before it moves, and return the plan that it will walk.
  absl::StatusOr<FootstepPlan> Follow(std::span<const Footstep> steps,
                                      const std::function<std::string(int)>& name_of = nullptr);
  absl::StatusOr<FootstepPlan> WalkTo(const Footstep& goal,
                                      std::span<const Obstacle> obstacles = {});
  // Stops after the two footsteps that the policy has already seen, with the feet side by side.
  void Cancel() { cancelled_ = true; }

  // From an accepted plan until the robot stands again, or stops running.
  bool busy() const { return busy_; }
  // The footstep in hand, as an index into the last plan. It stays 0 if the robot was moved between
  // the check and the start, which drops the plan.
  int footstep() const { return footstep_; }

  // The command for the policy step at this phase.
  Command Step(const SensorFrame& sensors, double phase, const v1::Stance& stance,
               const v1::StepLimits& limits);
  // Cancels the plan in hand, and drops one that has yet to begin. It may be called in every step.
  void Halt();
  // Whenever the robot is not running.
  void Reset();

 private:
  struct Stand {
    // Counts the times that the robot began to run. Zero while it does not.
    uint64_t run = 0;
    Footstep centre;
    v1::Stance stance;
    v1::StepLimits limits;
  };
  struct Order {
    uint64_t run = 0;
    Footstep centre;
    FootstepPlan plan;
  };

  absl::StatusOr<FootstepPlan> Submit(
      const std::function<absl::StatusOr<FootstepPlan>(const Stand&)>& make_plan);

  std::mutex callers_;
  Mailbox<Stand> stands_;
  Mailbox<Order> orders_;
  std::atomic<bool> busy_ = false, cancelled_ = false;
  std::atomic<int> footstep_ = 0;

  // Step's own.
  uint64_t runs_ = 0;
  bool running_ = false, walking_ = false, halted_ = false;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_NAVIGATOR_H_
