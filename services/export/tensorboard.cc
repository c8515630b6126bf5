#include "services/export/tensorboard.h"

#include <bit>

#include "absl/crc/crc32c.h"
#include "absl/time/clock.h"
#include "common/task/task.h"
#include "stride/v1/tensorboard.pb.h"

namespace stride {

namespace {

constexpr int64_t kStepsPerPoint = 10000;
// Of metrics.csv; the rest are the values.
constexpr size_t kStepsColumn = 1, kElapsedColumn = 2;

// As TFRecord files have it.
std::string WithChecksum(const std::string& bytes) {
  return bytes + LittleEndian<uint32_t>(
                     std::rotr(static_cast<uint32_t>(absl::ComputeCrc32c(bytes)), 15) + 0xa282ead8);
}

}  // namespace

TensorBoardLog::TensorBoardLog(const Path& run, const v1::Checkpoint& state) {
  const int64_t now_s = absl::ToUnixSeconds(absl::Now());
  origin_s_ = static_cast<double>(now_s) - state.elapsed_s();
  std::error_code ignored;
  std::filesystem::create_directories(run / "tensorboard", ignored);
  for (const auto& entry : std::filesystem::directory_iterator(run / "tensorboard", ignored)) {
    if (entry.path().extension() == ".stride") std::filesystem::remove(entry.path(), ignored);
  }
  file_.open(run / "tensorboard" / absl::StrCat("events.out.tfevents.", now_s, ".stride"),
             std::ios::binary);
  v1::TensorBoardEvent first;
  first.set_wall_time(origin_s_);
  first.set_file_version("brain.Event:2");
  WriteRecord(first.SerializeAsString());
  ReadMetrics(run, state.updates(), std::bind_front(&TensorBoardLog::Add, this));
  for (const v1::EvaluationRecord& record : state.evaluation().records())
    OnEvaluation(record, state);
}

void TensorBoardLog::OnEvaluation(const v1::EvaluationRecord& record, const v1::Checkpoint& state) {
  const v1::TestSummary& test = record.verdict().walk_test();
  Write(record.update() * BatchSteps(state.bundle().task()),
        absl::ToDoubleSeconds(absl::Now() - absl::UnixEpoch()) - origin_s_,
        std::vector<NamedValue>{
            {"test/walks", record.verdict().walks() ? 1.0 : 0.0},
            {"test/upright", test.upright()},
            {"test/speed_error_m_s", test.has_plans() ? NAN : test.speed_error_m_s()},
            {"test/landing_error_m",
             test.plans().has_landing_error_m() ? test.plans().landing_error_m() : NAN},
            {"test/cost_of_transport",
             test.has_cost_of_transport() ? test.cost_of_transport() : NAN}});
}

void TensorBoardLog::Add(std::span<const NamedValue> row) {
  if (row.size() <= kElapsedColumn) return;
  mean_.Add(row);
  const auto steps = static_cast<int64_t>(row[kStepsColumn].value);
  if (written_steps_ > 0 && steps < written_steps_ + kStepsPerPoint) return;
  std::vector<NamedValue> values;
  for (size_t i = kElapsedColumn + 1; i < row.size(); ++i) {
    const std::string& name = row[i].name;
    values.push_back({name.find('/') == std::string::npos ? "train/" + name : name, mean_.Get(i)});
  }
  Write(steps, row[kElapsedColumn].value, values);
  written_steps_ = steps;
  mean_ = {};
}

void TensorBoardLog::Write(int64_t step, double elapsed_s, std::span<const NamedValue> values) {
  v1::TensorBoardEvent event;
  event.set_wall_time(origin_s_ + elapsed_s);
  event.set_step(step);
  for (const auto& [name, value] : values) {
    if (std::isnan(value)) continue;
    v1::TensorBoardValue* out = event.mutable_summary()->add_value();
    out->set_tag(name);
    out->set_simple_value(static_cast<float>(value));
  }
  WriteRecord(event.SerializeAsString());
}

void TensorBoardLog::WriteRecord(const std::string& bytes) {
  file_ << WithChecksum(LittleEndian<uint64_t>(bytes.size())) << WithChecksum(bytes) << std::flush;
}

}  // namespace stride
