#ifndef STRIDE_LEARNER_RUN_METRICS_LOG_H_
#define STRIDE_LEARNER_RUN_METRICS_LOG_H_

#include <span>

#include "common/base/files.h"
#include "learner/run/update_report.h"

namespace stride {

// A field of a CSV file that a spreadsheet shows as this very text.
std::string CsvText(std::string_view text);

// A run's metrics.csv, with a row for each update.
class MetricsLog {
 public:
  // Drops all past `bytes`: those rows are of updates that a resumed run repeats.
  static absl::StatusOr<MetricsLog> Open(const Path& path, int64_t bytes);

  void Append(std::span<const NamedValue> columns);
  // Writes what has been appended. After an error the rows are kept for the next try.
  absl::Status Flush();
  // Flushes, and blocks until the file is on disk.
  absl::Status Sync();
  int64_t bytes() const { return bytes_; }

 private:
  MetricsLog(Path path, Descriptor file, int64_t bytes)
      : path_(std::move(path)), file_(std::move(file)), bytes_(bytes) {}

  Path path_;
  Descriptor file_;
  int64_t bytes_;
  std::string unwritten_;
};

}  // namespace stride

#endif  // STRIDE_LEARNER_RUN_METRICS_LOG_H_
