#ifndef STRIDE_ACTOR_EVALUATION_PLAN_METER_H_
#define STRIDE_ACTOR_EVALUATION_PLAN_METER_H_

#include <string>

#include "actor/env/body_state.h"
#include "common/footsteps/plan.h"
#include "stride/v1/evaluation.pb.h"

namespace stride {

// Measures how well one episode follows its plan. A foot is measured while it bears the robot, in
// the middle of the other's step.
class PlanMeter {
 public:
  // `either_foot` is for plans that do not say which foot takes a step.
  PlanMeter(std::string mode, FootstepPlan plan, bool either_foot)
      : plan_(std::move(plan)), either_foot_(either_foot) {
    measures_.set_mode(std::move(mode));
  }

  // `progress` is the index of the footstep in hand, and the share of it that is done.
  void Add(double progress, const BodyState& state);
  // Whether the robot has stood for a cycle after the last footstep.
  bool finished() const { return progress_ >= static_cast<double>(plan_.size()) + 2; }
  v1::PlanMeasures Finish(bool upright) const;

 private:
  FootstepPlan plan_;
  bool either_foot_;
  size_t unmeasured_ = 2;
  double progress_ = 0, worst_m_ = 0;
  v1::PlanMeasures measures_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_EVALUATION_PLAN_METER_H_
