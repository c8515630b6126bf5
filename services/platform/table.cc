#include "services/platform/table.h"

#include <algorithm>

namespace stride {

std::string Aligned(const Table& rows) {
  std::vector<size_t> widths(rows[0].size());
  for (const auto& row : rows)
    std::ranges::transform(widths, row, widths.begin(), [](size_t width, const std::string& cell) {
      return std::max(width, cell.size());
    });
  std::string text;
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      text +=
          row[i] + (i + 1 < row.size() ? std::string(widths[i] + 2 - row[i].size(), ' ') : "\n");
  }
  return text;
}

}  // namespace stride
