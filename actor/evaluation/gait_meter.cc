#include "actor/evaluation/gait_meter.h"

#include <algorithm>
#include <cmath>

#include "common/policy/trained_ranges.h"

namespace stride {

GaitMeter::GaitMeter(double dt_s, double weight_n, double rest_height_m,
                     std::span<const JointSpec> driven)
    : dt_s_(dt_s) {
  measures_.set_weight_n(weight_n);
  measures_.set_rest_height_m(rest_height_m);
  for (int j = 0; const JointSpec& joint : driven)
    leg_kp_[j++] = Covers("legs", joint) ? joint.kp : 0;
}

void GaitMeter::Add(const BodyState& state) {
  v1::EpisodeMeasures& m = measures_;
  m.set_scored_s(m.scored_s() + dt_s_);
  m.set_work_j(m.work_j() + state.work_j);
  for (int axis = 0; axis < 2; ++axis) travel_m_[axis] += state.velocity_yaw_m_s[axis] * dt_s_;
  turn_rad_ += state.yaw_rate_world_rad_s * dt_s_;
  const bool left = state.feet[0].clearance_m > kLiftedM,
             right = state.feet[1].clearance_m > kLiftedM;
  m.set_single_support_s(m.single_support_s() + dt_s_ * (left != right));
  m.set_flight_s(m.flight_s() + dt_s_ * (left && right));
  m.set_left_up_s(m.left_up_s() + dt_s_ * left);
  m.set_right_up_s(m.right_up_s() + dt_s_ * right);
  for (int f = 0; const FootState& foot : state.feet) {
    // MuJoCo's soft ground takes some tens of milliseconds to stop a foot that lands, which is not
    // sliding.
    constexpr double kLandingS = 0.06;
    down_s_[f] = foot.clearance_m > kLiftedM ? 0 : down_s_[f] + dt_s_;
    if (down_s_[f] > kLandingS + dt_s_ / 2) {
      m.set_ground_impulse_n_s(m.ground_impulse_n_s() + foot.force_world_n[2] * dt_s_);
      m.set_slip_work_j(m.slip_work_j() + foot.slip_times_force_w * dt_s_);
    }
    AddSwing(f++, foot);
  }
}

void GaitMeter::AddSwing(int foot, const FootState& state) {
  if (state.clearance_m > kLiftedM) peak_m_[foot] = std::max(peak_m_[foot], state.clearance_m);
  if (state.clearance_m > kLiftedM || peak_m_[foot] == 0) return;
  v1::EpisodeMeasures& m = measures_;
  m.add_swing_clearances_m(static_cast<float>(std::exchange(peak_m_[foot], 0)));
  m.set_repeated_swings(m.repeated_swings() + (std::exchange(last_swing_foot_, foot) == foot));
  const auto before = std::exchange(landings_[foot], Landing{state.sole_world_m, m.scored_s()});
  if (!before) return;
  m.set_strides(m.strides() + 1);
  m.set_stride_sum_m(m.stride_sum_m() + PlanarDistance(state.sole_world_m, before->sole_world_m));
  m.set_stride_sum_s(m.stride_sum_s() + m.scored_s() - before->time_s);
}

void GaitMeter::AddTargets(const JointValues& targets_rad) {
  const auto& [newer_rad, older_rad] = targets_rad_;
  for (int j = 0; policy_steps_ >= 2 && j < kMaxJoints; ++j) {
    if (leg_kp_[j] == 0) continue;
    measures_.set_jitter_samples(measures_.jitter_samples() + 1);
    measures_.set_jitter_square_sum_nm2(
        measures_.jitter_square_sum_nm2() +
        Square(leg_kp_[j] * (targets_rad[j] - 2 * newer_rad[j] + older_rad[j])));
  }
  targets_rad_ = {targets_rad, newer_rad};
  ++policy_steps_;
}

v1::EpisodeMeasures GaitMeter::Finish(bool upright) const {
  v1::EpisodeMeasures measures = measures_;
  measures.set_upright(upright);
  if (const double time_s = measures.scored_s(); time_s > 0) {
    measures.mutable_achieved()->set_vx_m_s(travel_m_[0] / time_s);
    measures.mutable_achieved()->set_vy_m_s(travel_m_[1] / time_s);
    measures.mutable_achieved()->set_yaw_rate_rad_s(turn_rad_ / time_s);
  }
  return measures;
}

void SetCommand(const v1::TestSlice& test, const BandCommand& asked,
                v1::EpisodeMeasures* measures) {
  const Command &command = asked.command, held = HoldToTrained(command, test.trained());
  measures->set_band(asked.band);
  measures->set_mirrored(asked.mirrored);
  measures->mutable_command()->set_vx_m_s(command.vx_m_s);
  measures->mutable_command()->set_vy_m_s(command.vy_m_s);
  measures->mutable_command()->set_yaw_rate_rad_s(command.yaw_rate_rad_s);
  measures->set_beyond_range(held.vx_m_s != command.vx_m_s || held.vy_m_s != command.vy_m_s ||
                             held.yaw_rate_rad_s != command.yaw_rate_rad_s);
}

}  // namespace stride
