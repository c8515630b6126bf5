#ifndef STRIDE_SERVICES_EXPORT_TENSORBOARD_H_
#define STRIDE_SERVICES_EXPORT_TENSORBOARD_H_

#include <fstream>

#include "learner/trainer.h"
#include "services/reports/curves.h"

namespace stride {

// Writes RUN/tensorboard, with a point for about every 10,000 steps. It is a view of metrics.csv,
// and is made again from that whenever a run resumes.
class TensorBoardLog final : public TrainingObserver {
 public:
  TensorBoardLog(const Path& run, const v1::Checkpoint& state);

  void OnUpdate(const UpdateReport& report, const v1::Checkpoint& /*state*/) override {
    Add(report.Columns());
  }
  void OnEvaluation(const v1::EvaluationRecord& record, const v1::Checkpoint& state) override;

 private:
  void Add(std::span<const NamedValue> row);
  void Write(int64_t step, double elapsed_s, std::span<const NamedValue> values);
  void WriteRecord(const std::string& bytes);

  std::ofstream file_;
  double origin_s_;
  RowMean mean_;
  int64_t written_steps_ = 0;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_EXPORT_TENSORBOARD_H_
