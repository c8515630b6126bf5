#include "common/footsteps/plan_file.h"

#include "common/base/csv.h"
#include "common/base/status.h"
#include "common/footsteps/plan.h"

namespace stride {

absl::StatusOr<PlanFile> PlanFile::Load(const Path& path) {
  ABSL_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kMaxCsvBytes));
  ABSL_ASSIGN_OR_RETURN(const CsvTable table, CsvTable::Parse(text, path.string()));
  if (std::cmp_greater(table.rows(), kMaxFootsteps))
    return Invalid(table.PlaceOf(kMaxFootsteps), ": a plan may have ", kMaxFootsteps, " footsteps");
  std::array<size_t, 4> columns{0, 1, 2, 3};
  bool degrees = false;
  if (table.has_header()) {
    const std::vector<std::vector<std::string>> names{
        {"x", "x_m"}, {"y", "y_m"}, {"z", "z_m"}, {"heading", "heading_rad", "heading_deg"}};
    for (size_t i = 0; i < columns.size(); ++i) {
      ABSL_ASSIGN_OR_RETURN(columns[i], table.Column(names[i]));
    }
    degrees = table.Column(std::span(names[3]).last(1)).ok();
  } else if (table.width() != columns.size()) {
    return Invalid(table.PlaceOf(0), ": expected the 4 cells x, y, z and heading, but found ",
                   table.width());
  }
  PlanFile file;
  for (int row = 0; row < table.rows(); ++row) {
    std::array<double, 4> values{};
    for (size_t i = 0; i < columns.size(); ++i) {
      ABSL_ASSIGN_OR_RETURN(values[i], table.Number(row, columns[i]));
    }
    file.steps.push_back(
        {{values[0], values[1], values[2]}, values[3] * (degrees ? kTwoPi / 360 : 1), true});
    file.places.push_back(table.PlaceOf(row));
  }
  return file;
}

}  // namespace stride
