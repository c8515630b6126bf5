#include "actor/evaluation/gait_meter.h"

#include <algorithm>
#include <cmath>

#include "common/task/walk_verdict.h"

namespace stride {

void GaitMeter::Add(const BodyState& state) {
  measures_.set_scored_s(measures_.scored_s() + dt_s_);
  measures_.set_work_j(measures_.work_j() + state.work_j);
  for (int axis = 0; axis < 2; ++axis) travel_m_[axis] += state.velocity_yaw_m_s[axis] * dt_s_;
  turn_rad_ += state.yaw_rate_world_rad_s * dt_s_;
  if ((state.feet[0].clearance_m > kLiftedM) != (state.feet[1].clearance_m > kLiftedM)) {
    measures_.set_single_support_s(measures_.single_support_s() + dt_s_);
  }
  AddSwings(state);
}

void GaitMeter::AddSwings(const BodyState& state) {
  for (int f = 0; f < 2; ++f) {
    if (state.feet[f].clearance_m > kLiftedM) {
      peak_m_[f] = std::max(peak_m_[f], state.feet[f].clearance_m);
    } else if (peak_m_[f] > 0) {
      measures_.add_swing_clearances_m(static_cast<float>(peak_m_[f]));
      measures_.set_repeated_swings(measures_.repeated_swings() + (last_swing_foot_ == f));
      last_swing_foot_ = f;
      peak_m_[f] = 0;
    }
  }
}

v1::EpisodeMeasures GaitMeter::Finish(bool upright) const {
  v1::EpisodeMeasures measures = measures_;
  const double time_s = std::max(measures.scored_s(), dt_s_);
  measures.set_upright(upright);
  measures.set_speed_error_m_s(
      std::hypot(travel_m_[0] / time_s - command_.vx_m_s, travel_m_[1] / time_s - command_.vy_m_s));
  measures.set_yaw_rate_error_rad_s(std::abs(turn_rad_ / time_s - command_.yaw_rate_rad_s));
  measures.set_weight_times_distance_j(weight_n_ * PlanarNorm(travel_m_));
  return measures;
}

}  // namespace stride
