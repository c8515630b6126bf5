#ifndef STRIDE_LEARNER_TRAINER_H_
#define STRIDE_LEARNER_TRAINER_H_

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "learner/evaluator.h"
#include "learner/run/gait_watch.h"
#include "learner/run/metrics_log.h"
#include "learner/run/run_folder.h"

namespace stride {

// Hears of a run's progress, on the trainer's thread.
class TrainingObserver {
 public:
  virtual ~TrainingObserver() = default;
  virtual void OnUpdate(const UpdateReport& /*report*/, const v1::Checkpoint& /*state*/) {}
  virtual void OnEvaluation(const v1::EvaluationRecord& /*record*/,
                            const v1::Checkpoint& /*state*/) {}
  virtual void OnCheckpoint(const absl::Status& /*status*/) {}
  virtual void OnNotice(const std::string& /*text*/) {}
  // About every 50 ms while the trainer waits and nothing arrives.
  virtual void OnIdle() {}
  // Polled between updates and while waiting.
  virtual bool WantsToStop() const { return false; }
};

// The training loop. While it learns from batch k, actors collect batch k + 1 with the weights from
// before that update; each shard goes out again as soon as it is back and its weights exist.
class Trainer {
 public:
  struct Parts {
    const v1::TensorSpec& shape;
    Algorithm& algorithm;
    WorkExchange& exchange;
    const RunFolder& folder;
    std::vector<TrainingObserver*> observers;

    // When this process started, by SteadySeconds.
    double start_s;
  };

  // Trains until `state` has this many updates, and checkpoints however it ends. Cancelled if it
  // was told to stop.
  static absl::Status Run(const Parts& parts, int64_t updates, v1::Checkpoint* state);

 private:
  // A batch whose weights and levels are decided.
  struct Collection {
    std::shared_ptr<const v1::Weights> weights;
    v1::Levels levels;
    std::vector<v1::Segment> segments;
    int arrived = 0;
    v1::WorkCost cost{};
  };

  Trainer(const Parts& parts, int64_t updates, v1::Checkpoint* state, MetricsLog log);

  absl::Status Train();
  void Plan(const v1::BatchPlan& plan);
  void SubmitShard(int64_t batch, int shard, std::span<const std::string* const> states);
  absl::Status WaitUntil(const std::function<bool()>& done);
  absl::Status Accept(WorkExchange::Finished finished);
  absl::Status Learn(double wait_s);
  absl::Status ConcludeEvaluations(int64_t due_by);
  absl::Status Checkpoint();
  absl::Status Save();
  double ElapsedS() const;
  void Notice(const std::string& text) const;

  const Parts& parts_;
  const int64_t last_update_;
  v1::Checkpoint& state_;
  const v1::Task& task_;
  const double earlier_s_;
  MetricsLog log_;
  Evaluator evaluator_;
  GaitWatch gait_watch_{task_};
  // From batch `state_.updates()` on.
  std::deque<Collection> collections_;
  int skipped_in_a_row_ = 0;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_TRAINER_H_
