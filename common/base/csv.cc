#include "common/base/csv.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/status.h"

namespace stride {

namespace {

constexpr size_t kMaxColumns = 256;

std::string Shown(std::string_view text) {
  return absl::StrCat("'", absl::Utf8SafeCEscape(text.substr(0, 80)), "'");
}

// Takes one row off the front of `text`, and counts the lines it spans. Empty cells at its end go.
std::vector<std::string> TakeRow(std::string_view* text, char delimiter, int* line) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  while (!text->empty() && cells.size() <= kMaxColumns) {
    const char c = text->front();
    text->remove_prefix(1);
    *line += c == '\n';
    if (c == '\n' && !quoted) break;
    if (c == '"' && (quoted || absl::StripAsciiWhitespace(cells.back()).empty())) {
      quoted = !quoted || absl::ConsumePrefix(text, "\"");
    } else if (c == delimiter && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += c;
    }
  }
  if (quoted || cells.size() > kMaxColumns) return std::vector<std::string>(kMaxColumns + 1);
  for (std::string& cell : cells) absl::StripAsciiWhitespace(&cell);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

char DelimiterOf(std::string_view text) {
  const size_t content = std::min(text.size(), text.find_first_not_of(" \n"));
  const std::string_view line = text.substr(content, text.find('\n', content) - content);
  return absl::StrContains(line, '\t') ? '\t' : absl::StrContains(line, ';') ? ';' : ',';
}

// Lengths and angles here never have thousands, so a comma is the decimal mark.
std::optional<double> NumberIn(std::string_view cell) {
  double value = 0;
  if (!absl::SimpleAtod(absl::StrReplaceAll(cell, {{",", "."}, {"\u2212", "-"}}), &value) ||
      !std::isfinite(value))
    return std::nullopt;
  return value;
}

std::string Plain(std::string_view name) {
  const std::vector<std::string> words =
      absl::StrSplit(absl::StrReplaceAll(absl::AsciiStrToLower(name),
                                         {{"°", " deg"}, {"degrees", "deg"}, {"radians", "rad"}}),
                     absl::ByAnyChar(" _-/()[]#"), absl::SkipEmpty());
  return absl::StrJoin(words, "_");
}

}  // namespace

absl::StatusOr<CsvTable> CsvTable::Parse(std::string_view text, std::string name) {
  if (absl::StrContains(text, '\0'))
    return Invalid(name, ":1: not UTF-8 text; save it as CSV UTF-8");
  const std::string lines = absl::StrReplaceAll(absl::StripPrefix(text, "\uFEFF"),
                                                {{"\r\n", "\n"}, {"\r", "\n"}, {"\u00A0", " "}});
  text = lines;
  char delimiter = DelimiterOf(text);
  int line = 1;
  if (text.starts_with("sep=") && text.size() > 4) {  // Excel's hint.
    delimiter = text[4];
    TakeRow(&text, '\0', &line);
  }
  CsvTable table;
  table.name_ = std::move(name);
  while (!text.empty()) {
    const int number = line;
    std::vector<std::string> cells = TakeRow(&text, delimiter, &line);
    if (cells.empty()) continue;
    if (cells.size() > kMaxColumns)
      return Invalid(table.name_, ":", number, ": a quote is not closed, or there are over ",
                     kMaxColumns, " columns");
    if (table.width_ == 0) {
      table.width_ = cells.size();
      table.header_line_ = number;
      if (!NumberIn(cells[0])) {
        table.header_ = std::move(cells);
        continue;
      }
    }
    if (cells.size() > table.width_) {
      return Invalid(table.name_, ":", number, ": ", cells.size(), " cells, but line ",
                     table.header_line_, " has ", table.width_,
                     ". Remove any title, and with decimal commas separate cells by semicolons");
    }
    table.rows_.push_back({number, std::move(cells)});
  }
  if (table.rows_.empty()) return Invalid(table.name_, ":1: no rows of numbers");
  return table;
}

absl::StatusOr<size_t> CsvTable::Column(std::span<const std::string> names) const {
  std::vector<size_t> found;
  for (size_t column = 0; column < header_.size(); ++column) {
    if (std::ranges::count(names, Plain(header_[column]), Plain) > 0) found.push_back(column);
  }
  if (found.size() == 1) return found[0];
  return Invalid(name_, ":", header_line_, ": the header needs exactly one column named ",
                 absl::StrJoin(names, " or "), ", but is ", Shown(absl::StrJoin(header_, ",")));
}

absl::StatusOr<double> CsvTable::Number(int row, size_t column) const {
  const std::vector<std::string>& cells = rows_[row].cells;
  const std::string_view cell = column < cells.size() ? cells[column] : std::string_view();
  if (const std::optional<double> value = NumberIn(cell)) return *value;
  return Invalid(PlaceOf(row), ": column ", column + 1, ": expected a number, but found ",
                 Shown(cell));
}

std::string CsvTable::PlaceOf(int row) const { return absl::StrCat(name_, ":", rows_[row].number); }

}  // namespace stride
