#include "common/task/diagnostics.h"

#include "absl/strings/escaping.h"

namespace stride {

std::string Diagnostics::PlaceOf(std::string key) const {
  while (true) {
    if (const auto found = places_.find(key); found != places_.end()) return found->second;
    if (key.empty()) return "";
    const size_t dot = key.rfind('.');
    key.resize(dot == std::string::npos ? 0 : dot);
  }
}

void Diagnostics::AddInText(const std::string& key, size_t offset, std::string_view cause) {
  const auto& [file, places] = text_places_[key];
  if (offset >= places.size()) return Add(key, "column ", offset + 1, ": ", cause);
  AddAt(absl::StrCat(file, ":", places[offset].first, ":", places[offset].second), key, cause);
}

void Diagnostics::AddAt(std::string_view place, std::string_view key, std::string_view cause) {
  constexpr size_t kMostShown = 20;
  if (lines_.size() == kMostShown) lines_.emplace_back("and more");
  if (lines_.size() > kMostShown) return;
  lines_.push_back(
      absl::StrCat(place, place.empty() ? "" : ": ", key, key.empty() ? "" : ": ", cause));
}

absl::Status Diagnostics::ToStatus() const {
  return empty() ? absl::OkStatus() : Invalid(absl::StrJoin(lines_, "\n"));
}

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 80;
  return absl::StrCat("'", absl::Utf8SafeCEscape(text.substr(0, kLongest)),
                      text.size() > kLongest ? "...'" : "'");
}

}  // namespace stride
