#ifndef STRIDE_ACTOR_EVALUATION_GAIT_ANALYZER_H_
#define STRIDE_ACTOR_EVALUATION_GAIT_ANALYZER_H_

#include <vector>

#include "actor/env/simulation.h"
#include "stride/v1/evaluation.pb.h"

namespace stride {

inline constexpr int kCycleBins = 25;

// Measures one test episode in detail. Add is a Simulation::Watcher.
class GaitAnalyzer {
 public:
  GaitAnalyzer(const Command& command, double shove_at_s)
      : command_(command), shove_at_s_(shove_at_s) {}

  void Add(const Simulation& simulation);
  v1::GaitReport Finish() const;

 private:
  struct Sample {
    std::array<double, 2> force_n;
    std::vector<float> torques_nm;
    double error_x_m_s, error_y_m_s;
  };

  // The samples at which a foot came down after a real swing.
  std::vector<size_t> Touchdowns(int foot) const;
  void AddCycles(v1::GaitReport* report) const;
  double RecoveryS() const;

  Command command_;
  double shove_at_s_, dt_s_ = 0, time_s_ = 0;
  // Of the scored time.
  std::vector<Sample> samples_;
  // Holds sums where the report has means.
  v1::GaitReport sums_;
  Vector3 commanded_m_{}, position_m_{};
  double commanded_yaw_rad_ = 0, turn_rad_ = 0;
  Vector3 travel_m_{};
};

// The mean of each measure, over the episodes that have it.
v1::GaitReport MeanOf(std::span<const v1::GaitReport> reports);

// walking, or what it does instead: falling, standing, hopping, dragging or limping.
std::string_view NameGait(const v1::TestSummary& summary, const v1::GaitReport& report);

}  // namespace stride

#endif  // STRIDE_ACTOR_EVALUATION_GAIT_ANALYZER_H_
