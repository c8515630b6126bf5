#include "actor/evaluation/plan_meter.h"

#include "actor/env/commands/plan_follower.h"

namespace stride {

void PlanMeter::Add(double progress, const BodyState& state) {
  progress_ = progress;
  if (unmeasured_ == plan_.size() || progress < static_cast<double>(unmeasured_) + 1.5) return;
  const Vector3& target_m = plan_[unmeasured_].position_m;
  const double error_m = either_foot_
                             ? DistanceToFeetM(target_m, state.SolesWorldM())
                             : Distance(target_m, state.feet[FootOf(unmeasured_)].sole_world_m);
  ++unmeasured_;
  worst_m_ = std::max(worst_m_, error_m);
  measures_.set_landings(measures_.landings() + 1);
  measures_.set_landing_error_sum_m(measures_.landing_error_sum_m() + error_m);
}

v1::PlanMeasures PlanMeter::Finish(bool upright) const {
  constexpr double kMissedM = 0.1;
  v1::PlanMeasures measures = measures_;
  measures.set_success(upright && finished() && worst_m_ <= kMissedM);
  return measures;
}

}  // namespace stride
