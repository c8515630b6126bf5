#ifndef STRIDE_LEARNER_RUN_UPDATE_REPORT_H_
#define STRIDE_LEARNER_RUN_UPDATE_REPORT_H_

#include <span>
#include <string>
#include <vector>

#include "common/task/task.h"
#include "learner/ppo/algorithm.h"

namespace stride {

struct NamedValue {
  std::string name;
  double value;
};

// What happened in one update, for people and dashboards. Nothing in training depends on it.
struct UpdateReport {
  // Sums up the batch that an update learnt from.
  static UpdateReport Of(const v1::Task& task, const v1::TensorSpec& shape,
                         std::span<const v1::Segment> segments, const v1::Levels& levels);

  // The columns of metrics.csv.
  std::vector<NamedValue> Columns() const;

  int64_t updates = 0, steps = 0, batch_steps = 0;
  double elapsed_s = 0;
  // Means over steps; rewards are per second.
  double reward = 0, tracking = 0;
  std::vector<NamedValue> reward_terms, levels;
  // Sums over steps, as in GaitSum.
  std::array<double, GaitSum::kCount> gait{};
  int episodes = 0, falls = 0, diverged_steps = 0;
  // Over the episodes that ended by a fall or at full length; NaN if none did.
  double episode_length_s = 0;
  std::string divergence;
  UpdateStats stats;
  // The trainer's wall time waiting for the batch and learning from it, and the CPU time of the
  // latter.
  double wait_s = 0, learn_s = 0, learn_cpu_s = 0;
  // Of the batch's rollouts, summed over actors.
  v1::WorkCost cost;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_RUN_UPDATE_REPORT_H_
