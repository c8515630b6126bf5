#ifndef STRIDE_SERVICES_REPORTS_CURVES_H_
#define STRIDE_SERVICES_REPORTS_CURVES_H_

#include <bit>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "common/base/files.h"
#include "learner/run/update_report.h"
#include "services/platform/json.h"

namespace stride {

// For the binary formats that curves are exported in.
template <typename T>
std::string LittleEndian(T value) {
  static_assert(std::endian::native == std::endian::little);
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

using RowVisitor = std::function<void(std::span<const NamedValue>)>;

// The rows of a run's metrics.csv up to this update. An empty cell is NaN, and no file is no rows.
void ReadMetrics(const Path& run, int64_t last_update, const RowVisitor& visit);

// The mean of each column over some rows, leaving out NaN.
class RowMean {
 public:
  void Add(std::span<const NamedValue> row);
  void Merge(const RowMean& other);
  double Get(size_t column) const { return sums_[column].first / sums_[column].second; }
  int64_t rows() const { return rows_; }

 private:
  std::vector<std::pair<double, double>> sums_;
  int64_t rows_ = 0;
};

// A run's metrics in a few hundred points, however long it is.
class Curves {
 public:
  static Curves Of(const Path& run, int64_t last_update);

  void Add(std::span<const NamedValue> row);
  // A list of values for each column's name.
  Json ToJson() const;

 private:
  std::vector<std::string> names_;
  std::vector<RowMean> points_;
  int64_t rows_per_point_ = 1;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_REPORTS_CURVES_H_
