#include "actor/evaluation/gait_analyzer.h"

#include <algorithm>
#include <cmath>

#include "common/base/numbers.h"
#include "common/task/test_slices.h"

namespace stride {

namespace {

constexpr double kAtLimit = 0.98;
// Contact lost for less than this is a bounce.
constexpr double kShortestSwingS = 0.05;
constexpr double kRecoveryWindowS = 0.6, kRecoveredMPerS = 0.1;

}  // namespace

void GaitAnalyzer::Add(const BodyState& state, double weight_n) {
  position_m_ = state.position_world_m;
  time_s_ += dt_s_;
  if (time_s_ <= kUnscoredS) {
    commanded_m_ = position_m_;
    commanded_yaw_rad_ = state.yaw_rad;
    return;
  }
  const Vector3 step_m =
      Yawed({command_.vx_m_s * dt_s_, command_.vy_m_s * dt_s_, 0}, commanded_yaw_rad_);
  commanded_m_ = Plus(commanded_m_, step_m);
  commanded_yaw_rad_ += command_.yaw_rate_rad_s * dt_s_;

  const auto& [left, right] = state.feet;
  samples_.push_back({{left.force_world_n[2], right.force_world_n[2]},
                      {state.torques_nm.begin(), state.torques_nm.begin() + joints_.size()},
                      state.velocity_yaw_m_s[0] - command_.vx_m_s,
                      state.velocity_yaw_m_s[1] - command_.vy_m_s,
                      {left.clearance_m, right.clearance_m}});
  bool at_torque = false, at_speed = false;
  const auto peaks_nm = Sized(sums_.mutable_peak_torque_nm(), joints_.size());
  for (int j = 0; double& power : Sized(sums_.mutable_joint_power_w(), joints_.size())) {
    const double torque_nm = std::abs(state.torques_nm[j]),
                 speed_rad_s = std::abs(state.exact.joint_velocities_rad_s[j]);
    power += torque_nm * speed_rad_s;
    peaks_nm[j] = std::max(peaks_nm[j], torque_nm);
    at_torque |= torque_nm >= kAtLimit * joints_[j].torque_limit_nm;
    at_speed |= speed_rad_s >= kAtLimit * joints_[j++].speed_limit_rad_s;
  }
  sums_.set_torque_limit_fraction(sums_.torque_limit_fraction() + at_torque);
  sums_.set_speed_limit_fraction(sums_.speed_limit_fraction() + at_speed);
  sums_.set_weight_n(weight_n);
}

v1::GaitReport GaitAnalyzer::Finish() const {
  if (samples_.empty()) return {};
  const double count = samples_.size();
  const auto mean = [&](const auto& value) {
    double sum = 0;
    for (const Sample& sample : samples_) sum += value(sample);
    return sum / count;
  };
  v1::GaitReport report = sums_;
  for (double& power : *report.mutable_joint_power_w())
    report.set_mean_power_w(report.mean_power_w() + (power /= count));
  report.set_torque_limit_fraction(sums_.torque_limit_fraction() / count);
  report.set_speed_limit_fraction(sums_.speed_limit_fraction() / count);
  report.set_mean_ground_force_n(mean([](const Sample& s) { return s.force_n[0] + s.force_n[1]; }));
  for (const Sample& sample : samples_) {
    report.set_peak_ground_force_n(
        std::max({report.peak_ground_force_n(), sample.force_n[0], sample.force_n[1]}));
  }
  for (int foot = 0; foot < 2; ++foot)
    report.add_duty_factor(mean([&](const Sample& s) { return s.force_n[foot] > kContactForceN; }));
  report.set_velocity_error_m_s(std::sqrt(
      mean([](const Sample& s) { return Square(s.error_x_m_s) + Square(s.error_y_m_s); })));
  report.set_trajectory_error_m(PlanarDistance(position_m_, commanded_m_));
  report.set_recovery_s(RecoveryS());
  AddStances(&report);
  AddCycles(&report);
  return report;
}

std::vector<size_t> GaitAnalyzer::Touchdowns(int foot) const {
  std::vector<size_t> touchdowns;
  double air_s = 0;
  for (size_t i = 0; i < samples_.size(); ++i) {
    const bool down = samples_[i].force_n[foot] > kContactForceN;
    if (down && air_s >= kShortestSwingS) touchdowns.push_back(i);
    air_s = down ? 0 : air_s + dt_s_;
  }
  return touchdowns;
}

void GaitAnalyzer::AddStances(v1::GaitReport* report) const {
  const std::array touchdowns{Touchdowns(0), Touchdowns(1)};
  double speeds_m_s = 0;
  for (int foot = 0; foot < 2; ++foot) {
    // A foot is first pushed back in the step after the one in which it met the ground.
    for (const size_t i : touchdowns[foot])
      speeds_m_s += (samples_[i - 2].clearance_m[foot] - samples_[i - 1].clearance_m[foot]) / dt_s_;
  }
  if (const size_t count = touchdowns[0].size() + touchdowns[1].size(); count > 0)
    report->set_touchdown_speed_m_s(speeds_m_s / count);
  for (int foot = 0; foot < 2 && std::min(touchdowns[0].size(), touchdowns[1].size()) >= 2;
       ++foot) {
    const std::vector<size_t>& starts = touchdowns[foot];
    const auto down =
        std::count_if(samples_.begin() + starts.front(), samples_.begin() + starts.back(),
                      [&](const Sample& sample) { return sample.force_n[foot] > kContactForceN; });
    report->add_contact_time_s(down * dt_s_ / (starts.size() - 1));
  }
}

void GaitAnalyzer::AddCycles(v1::GaitReport* report) const {
  const std::vector<size_t> starts = Touchdowns(0);
  if (starts.size() < 2) return;
  const size_t joints = samples_[0].torques_nm.size();
  const auto torques = Sized(report->mutable_torque_over_cycle_nm(), joints * kCycleBins);
  const auto forces = Sized(report->mutable_ground_force_over_cycle_n(), 2 * kCycleBins);
  std::array<int, kCycleBins> counts{};
  for (size_t cycle = 1; cycle < starts.size(); ++cycle) {
    for (size_t i = starts[cycle - 1]; i < starts[cycle]; ++i) {
      const size_t bin = kCycleBins * (i - starts[cycle - 1]) / (starts[cycle] - starts[cycle - 1]);
      const double share = 1.0 / ++counts[bin];
      const auto blend = [&](double& mean, double value) { mean += share * (value - mean); };
      for (size_t j = 0; j < joints; ++j)
        blend(torques[j * kCycleBins + bin], samples_[i].torques_nm[j]);
      for (int foot = 0; foot < 2; ++foot)
        blend(forces[foot * kCycleBins + bin], samples_[i].force_n[foot]);
    }
  }
  report->set_cycle_s(dt_s_ * static_cast<double>(starts.back() - starts.front()) /
                      static_cast<double>(starts.size() - 1));
}

double GaitAnalyzer::RecoveryS() const {
  const auto window = static_cast<size_t>(kRecoveryWindowS / dt_s_);
  double x = 0, y = 0, last_off_s = shove_at_s_;
  for (size_t i = 0; i < samples_.size(); ++i) {
    x += samples_[i].error_x_m_s - (i >= window ? samples_[i - window].error_x_m_s : 0);
    y += samples_[i].error_y_m_s - (i >= window ? samples_[i - window].error_y_m_s : 0);
    if (std::hypot(x, y) > kRecoveredMPerS * window)
      last_off_s = std::max(last_off_s, kUnscoredS + i * dt_s_);
  }
  return last_off_s - shove_at_s_;
}

v1::GaitReport MeanOf(std::span<const v1::GaitReport> reports) {
  v1::GaitReport mean;
  const auto* access = v1::GaitReport::GetReflection();
  for (int f = 0; f < v1::GaitReport::descriptor()->field_count(); ++f) {
    const auto* field = v1::GaitReport::descriptor()->field(f);
    std::vector<double> sums;
    int count = 0;
    for (const v1::GaitReport& report : reports) {
      const int size = field->is_repeated()
                           ? access->FieldSize(report, field)
                           : !field->has_presence() || access->HasField(report, field);
      if (size == 0 || report.weight_n() == 0) continue;
      sums.resize(size);
      for (int i = 0; i < size; ++i) {
        sums[i] += field->is_repeated() ? access->GetRepeatedDouble(report, field, i)
                                        : access->GetDouble(report, field);
      }
      ++count;
    }
    for (const double sum : sums) {
      field->is_repeated() ? access->AddDouble(&mean, field, sum / count)
                           : access->SetDouble(&mean, field, sum / count);
    }
  }
  return mean;
}

}  // namespace stride
