#ifndef STRIDE_SERVICES_TRAINING_PROGRESS_H_
#define STRIDE_SERVICES_TRAINING_PROGRESS_H_

#include <memory>
#include <string>

#include "learner/trainer.h"

namespace indicators {
class ProgressBar;
}

namespace stride {

// Shows training on standard error: a bar on a terminal, and otherwise a line every few seconds.
class Progress final : public TrainingObserver {
 public:
  // `local` says that the actors share this machine's cores with the learner.
  Progress(int64_t last_update, const WorkExchange& exchange, bool local);
  ~Progress() override;

  void OnUpdate(const UpdateReport& report, const v1::Checkpoint& state) override;
  void OnEvaluation(const v1::EvaluationRecord& record, const v1::Checkpoint& state) override;
  void OnNotice(const std::string& text) override;
  void OnIdle() override;

 private:
  // Sums since the last line.
  struct Window {
    double steps = 0, tracking = 0, episodes = 0, episode_s = 0;
    double learn_cpu_s = 0, actor_cpu_s = 0, learn_s = 0, wait_s = 0;
  };

  std::string Advice(const v1::Task& task) const;

  const int64_t last_update_;
  const WorkExchange& exchange_;
  const bool local_;
  std::unique_ptr<indicators::ProgressBar> bar_;
  Window window_;
  double shown_s_, advised_s_;
  double steps_per_s_ = 0, episode_length_s_ = 0;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_TRAINING_PROGRESS_H_
