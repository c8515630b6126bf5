#ifndef STRIDE_ACTOR_EVALUATION_GAIT_ANALYZER_H_
#define STRIDE_ACTOR_EVALUATION_GAIT_ANALYZER_H_

#include <vector>

#include "actor/env/body_state.h"
#include "stride/v1/evaluation.pb.h"

namespace stride {

inline constexpr int kCycleBins = 25;

// Measures one test episode in detail.
class GaitAnalyzer {
 public:
  // The robot must outlive it.
  GaitAnalyzer(const RobotModel& robot, const Command& command, double shove_at_s)
      : joints_(robot.joints),
        dt_s_(robot.timestep_s()),
        command_(command),
        shove_at_s_(shove_at_s) {}

  // After each physics step.
  void Add(const BodyState& state, double weight_n);
  v1::GaitReport Finish() const;

 private:
  struct Sample {
    std::array<double, 2> force_n;
    std::vector<float> torques_nm;
    double error_x_m_s, error_y_m_s;
    std::array<double, 2> clearance_m;
  };

  // The samples at which a foot came down after a real swing.
  std::vector<size_t> Touchdowns(int foot) const;
  void AddStances(v1::GaitReport* report) const;
  void AddCycles(v1::GaitReport* report) const;
  double RecoveryS() const;

  std::span<const JointSpec> joints_;
  double dt_s_;
  Command command_;
  double shove_at_s_, time_s_ = 0;
  // Of the scored time.
  std::vector<Sample> samples_;
  // Holds sums where the report has means.
  v1::GaitReport sums_;
  Vector3 commanded_m_{}, position_m_{};
  double commanded_yaw_rad_ = 0;
};

// The mean of each measure, over the episodes that have it.
v1::GaitReport MeanOf(std::span<const v1::GaitReport> reports);

}  // namespace stride

#endif  // STRIDE_ACTOR_EVALUATION_GAIT_ANALYZER_H_
