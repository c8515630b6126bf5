#include "services/reports/curves.h"

#include <fstream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "learner/run/run_folder.h"

namespace stride {

void ReadMetrics(const Path& run, int64_t last_update, const RowVisitor& visit) {
  std::ifstream file(MetricsPath(run));
  std::string line;
  std::getline(file, line);
  std::vector<NamedValue> row;
  // Names are letters, digits and punctuation that is never quoted.
  for (const std::string_view name :
       absl::StrSplit(line, absl::ByAnyChar(",\r"), absl::SkipEmpty()))
    row.push_back({std::string(name), 0});
  while (std::getline(file, line)) {
    size_t column = 0;
    for (const std::string_view cell : absl::StrSplit(line, ',')) {
      if (column < row.size() && !absl::SimpleAtod(cell, &row[column].value))
        row[column].value = NAN;
      ++column;
    }
    if (column == row.size() && row[0].value <= static_cast<double>(last_update)) visit(row);
  }
}

void RowMean::Add(std::span<const NamedValue> row) {
  sums_.resize(row.size());
  for (size_t i = 0; i < row.size(); ++i) {
    if (!std::isnan(row[i].value)) sums_[i] = {sums_[i].first + row[i].value, sums_[i].second + 1};
  }
  ++rows_;
}

void RowMean::Merge(const RowMean& other) {
  for (size_t i = 0; i < sums_.size(); ++i)
    sums_[i] = {sums_[i].first + other.sums_[i].first, sums_[i].second + other.sums_[i].second};
  rows_ += other.rows_;
}

Curves Curves::Of(const Path& run, int64_t last_update) {
  Curves curves;
  ReadMetrics(run, last_update, std::bind_front(&Curves::Add, &curves));
  return curves;
}

void Curves::Add(std::span<const NamedValue> row) {
  constexpr size_t kMostPoints = 300;
  if (names_.size() != row.size()) {
    *this = {};
    for (const NamedValue& cell : row) names_.push_back(cell.name);
  }
  if (points_.size() == kMostPoints && points_.back().rows() == rows_per_point_) {
    for (size_t i = 0; i < kMostPoints / 2; ++i)
      (points_[i] = points_[2 * i]).Merge(points_[2 * i + 1]);
    points_.resize(kMostPoints / 2);
    rows_per_point_ *= 2;
  }
  if (points_.empty() || points_.back().rows() == rows_per_point_) points_.emplace_back();
  points_.back().Add(row);
}

Json Curves::ToJson() const {
  Json json = Json::object();
  for (size_t column = 0; column < names_.size(); ++column) {
    for (const RowMean& point : points_) json[names_[column]].push_back(point.Get(column));
  }
  return json;
}

}  // namespace stride
