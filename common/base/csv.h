#ifndef STRIDE_COMMON_BASE_CSV_H_
#define STRIDE_COMMON_BASE_CSV_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace stride {

inline constexpr size_t kMaxCsvBytes = 4 << 20;

// A table of numbers as a spreadsheet saves it: UTF-8 with commas, semicolons or tabs, decimal
// points or commas, quotes, a BOM and blank rows. Errors name the file and the line.
class CsvTable {
 public:
  // `name` is the file's, for errors. The first row is a header unless it starts with a number.
  static absl::StatusOr<CsvTable> Parse(std::string_view text, std::string name);

  int rows() const { return static_cast<int>(rows_.size()); }
  bool has_header() const { return !header_.empty(); }
  size_t width() const { return width_; }
  // The column with one of these names. Case and NumPy's # are ignored, "X (m)" is "x_m", and ° is
  // "deg".
  absl::StatusOr<size_t> Column(std::span<const std::string> names) const;
  absl::StatusOr<double> Number(int row, size_t column) const;
  // Such as "plan.csv:7".
  std::string PlaceOf(int row) const;

 private:
  struct Line {
    int number;
    std::vector<std::string> cells;
  };

  std::string name_;
  std::vector<std::string> header_;
  int header_line_ = 1;
  size_t width_ = 0;
  std::vector<Line> rows_;
};

}  // namespace stride

#endif  // STRIDE_COMMON_BASE_CSV_H_
