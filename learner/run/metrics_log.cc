#include "learner/run/metrics_log.h"

#include <fcntl.h>
#include <unistd.h>

#include <cmath>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace stride {

std::string CsvText(std::string_view text) {
  const bool formula = text.find_first_of("=+-@\t\r") == 0;
  if (!formula && text.find_first_of(",\"\r\n") == std::string_view::npos) return std::string(text);
  return absl::StrCat("\"", formula ? "'" : "", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
}

absl::StatusOr<MetricsLog> MetricsLog::Open(const Path& path, int64_t bytes) {
  Descriptor file(open(path.c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, 0644));
  if (!file) return FileError(path);
  bytes = std::min<int64_t>(bytes, lseek(file.get(), 0, SEEK_END));
  if (ftruncate(file.get(), bytes) != 0) return FileError(path);
  return MetricsLog(path, std::move(file), bytes);
}

void MetricsLog::Append(std::span<const NamedValue> columns) {
  const auto row = [&](const auto& cell) {
    absl::StrAppend(&unwritten_, absl::StrJoin(columns, ",", cell), "\n");
  };
  if (bytes_ == 0 && unwritten_.empty()) {
    row([](std::string* out, const NamedValue& column) { *out += CsvText(column.name); });
  }
  row([](std::string* out, const NamedValue& column) {
    const bool whole = column.value == std::floor(column.value);
    if (!std::isnan(column.value)) absl::StrAppendFormat(out, "%.*g", whole ? 15 : 6, column.value);
  });
}

absl::Status MetricsLog::Flush() {
  if (lseek(file_.get(), bytes_, SEEK_SET) < 0 || !file_.Write(unwritten_)) return FileError(path_);
  bytes_ += static_cast<int64_t>(unwritten_.size());
  unwritten_.clear();
  return absl::OkStatus();
}

absl::Status MetricsLog::Sync() {
  ABSL_RETURN_IF_ERROR(Flush());
  return fdatasync(file_.get()) == 0 ? absl::OkStatus() : FileError(path_);
}

}  // namespace stride
