#ifndef STRIDE_COMMON_TASK_DIAGNOSTICS_H_
#define STRIDE_COMMON_TASK_DIAGNOSTICS_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_join.h"
#include "common/base/status.h"

namespace stride {

// Collects what is wrong with a configuration, so that the user sees all of it at once. It knows
// where each key ("ppo.clip", "joints.3.kp") was last set.
class Diagnostics {
 public:
  void SetPlace(const std::string& key, std::string place) { places_[key] = std::move(place); }

  // Such as "task.yaml:12"; that of the nearest enclosing key if this one was never written.
  std::string PlaceOf(std::string key) const;

  template <typename... Parts>
  void Add(const std::string& key, const Parts&... cause) {
    AddAt(PlaceOf(key), key, absl::StrCat(cause...));
  }
  // Where in a file each byte of a key's text is. Empty if it is not from a file.
  void SetTextPlaces(const std::string& key, std::string file,
                     std::vector<std::pair<int, int>> lines_and_columns) {
    text_places_[key] = {std::move(file), std::move(lines_and_columns)};
  }
  // For a mistake at this byte of the key's text.
  void AddInText(const std::string& key, size_t offset, std::string_view cause);
  void AddAt(std::string_view place, std::string_view key, std::string_view cause);

  bool empty() const { return lines_.empty(); }
  absl::Status ToStatus() const;

 private:
  std::map<std::string, std::string> places_;
  std::map<std::string, std::pair<std::string, std::vector<std::pair<int, int>>>> text_places_;
  std::vector<std::string> lines_;
};

inline std::string Child(std::string_view key, const absl::AlphaNum& name) {
  return absl::StrCat(key, key.empty() ? "" : ".", name);
}

// The user's text in quotes, shortened and safe to print.
std::string Quoted(std::string_view text);

// "unknown joint 'x'; valid choices: a, b"
template <typename Names>
std::string Unknown(std::string_view noun, std::string_view name, const Names& choices) {
  return absl::StrCat("unknown ", noun, " ", Quoted(name),
                      "; valid choices: ", absl::StrJoin(choices, ", "));
}

// The `name` of each row of a table.
template <typename Table>
std::vector<std::string> NamesOf(const Table& table) {
  std::vector<std::string> names;
  names.reserve(std::size(table));
  for (const auto& row : table) names.emplace_back(row.name);
  return names;
}

}  // namespace stride

#endif  // STRIDE_COMMON_TASK_DIAGNOSTICS_H_
