#include "common/task/yaml_reader.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "utf8_validity.h"
#include "yaml-cpp/depthguard.h"
#include "yaml-cpp/yaml.h"

namespace stride {
namespace {

// With the schema's fixed depth, this bounds the work that aliases can cause.
constexpr size_t kMaxEntries = 256;
constexpr int kMaxMerged = 16;

using Entries = std::vector<std::pair<YAML::Node, YAML::Node>>;

std::string Describe(const YAML::Node& node) {
  if (node.IsScalar()) return Quoted(node.Scalar());
  return node.IsSequence() ? "a list" : node.IsMap() ? "a mapping" : "nothing";
}

bool IsEntryName(std::string_view name) {
  return !name.empty() && name.size() <= 100 && std::ranges::all_of(name, [](unsigned char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '-' || c == '.';
  });
}

// What an editor does not show, and a parser's message does not name.
std::string_view InvisibleCause(std::string_view text) {
  if (absl::StrContains(text, "\xC2\xA0")) return " (it has a no-break space; use plain ones)";
  if (absl::StrContains(text, '\r') && !absl::StrContains(text, '\n'))
    return " (end lines with LF or CRLF, not CR)";
  return absl::StrContains(text, '\t') ? " (indent with spaces, not tabs)" : "";
}

// The line and column of each byte of a scalar, and of its end. Folding and quoting only add to a
// scalar's bytes in the file, or change its spaces. Empty if the file is in another encoding.
std::vector<std::pair<int, int>> PlacesOfText(std::string_view file, const YAML::Node& scalar) {
  absl::ConsumePrefix(&file, "\xEF\xBB\xBF");
  if (scalar.Mark().is_null() || absl::StrContains(file, '\0')) return {};
  size_t at = scalar.Mark().pos;
  std::pair place{scalar.Mark().line + 1, scalar.Mark().column + 1};
  const auto pass = [&] {
    place = file[at++] == '\n' ? std::pair(place.first + 1, 1)
                               : std::pair(place.first, place.second + 1);
  };
  if (at < file.size() && (file[at] == '|' || file[at] == '>')) {
    while (at < file.size() && file[at] != '\n') pass();
  }
  std::vector<std::pair<int, int>> places;
  for (const char c : scalar.Scalar()) {
    while (!absl::ascii_isspace(c) && at < file.size() && file[at] != c) pass();
    if (!absl::ascii_isspace(c) && at >= file.size()) return {};
    places.push_back(place);
    if (!absl::ascii_isspace(c)) pass();
  }
  places.push_back(place);
  return places;
}

constexpr std::string_view kQuoteAdvice = " (within { }, put an expression in quotes)";

class Reader {
 public:
  Reader(std::function<std::string(const YAML::Node&)> place, Diagnostics* diagnostics,
         Path file = {})
      : place_(std::move(place)), diagnostics_(diagnostics), file_(std::move(file)) {}

  // `bounds` is the field that holds the message, if it is a range.
  void Merge(const YAML::Node& node, const std::string& key, Message* message,
             const Field* bounds = nullptr, bool extendable = false) {
    const auto* type = message->GetDescriptor();
    ForEachEntry(node, key, [&](const YAML::Node& name, const YAML::Node& value) {
      if (extendable && name.Scalar() == "extend") return;
      const Field* field = type->FindFieldByName(name.Scalar());
      if (field == nullptr) {
        std::vector<std::string> keys = KeysOf(type);
        if (extendable) keys.insert(keys.begin(), "extend");
        const bool split =
            node["expr"] && value.IsNull() && node.Style() == YAML::EmitterStyle::Flow;
        return Fail(name, key,
                    absl::StrCat(Unknown("key", name.Scalar(), keys), split ? kQuoteAdvice : ""));
      }
      const std::string child = Child(key, field->name());
      diagnostics_->SetPlace(child, place_(name));
      if (bounds != nullptr) {
        diagnostics_->SetPlace(key, place_(name));
        SetScalar(value, child, message, field, bounds);
      } else if (!value.IsNull()) {
        SetField(value, child, message, field);
      } else if (IsSpelledNull(name, value)) {
        message->GetReflection()->ClearField(message, field);
      }
    });
  }

 private:
  void Fail(const YAML::Node& node, const std::string& key, std::string_view cause) {
    diagnostics_->AddAt(place_(node), key, cause);
  }

  void Expected(const YAML::Node& node, const std::string& key, std::string_view what) {
    Fail(node, key, absl::StrCat("expected ", what, ", but found ", Describe(node)));
  }

  // A key with nothing after it, as when its children are commented out, is also null to YAML. It
  // must not wipe out what it inherits. The parser places such a null at the next token.
  static bool IsSpelledNull(const YAML::Node& name, const YAML::Node& value) {
    return name.Mark().is_null() || value.Mark().line == name.Mark().line;
  }

  void ForEachEntry(const YAML::Node& node, const std::string& key, const auto& visit) {
    Entries entries;
    int mappings = 0;
    Collect(node, key, &entries, &mappings);
    for (const auto& [name, value] : entries) visit(name, value);
  }

  // A mapping's own entries, and then those that its merge key adds.
  void Collect(const YAML::Node& node, const std::string& key, Entries* entries, int* mappings) {
    if (!node.IsMap()) return Expected(node, key, "a mapping of keys to values");
    if (node.size() + entries->size() > kMaxEntries || ++*mappings > kMaxMerged)
      return Expected(node, key, "at most 256 entries, from at most 16 merged mappings");
    std::set<std::string> seen;
    for (const auto& entry : node) {
      const auto is_named_alike = [&](const auto& earlier) {
        return earlier.first.Scalar() == entry.first.Scalar();
      };
      if (!entry.first.IsScalar()) {
        Expected(entry.first, key, "a key");
      } else if (!seen.insert(entry.first.Scalar()).second) {
        Fail(entry.first, key, absl::StrCat(Quoted(entry.first.Scalar()), " is given twice"));
      } else if (entry.first.Scalar() != "<<" && std::ranges::none_of(*entries, is_named_alike)) {
        entries->emplace_back(entry.first, entry.second);
      }
    }
    if (!seen.contains("<<")) return;
    const YAML::Node merged = node["<<"];
    if (!merged.IsSequence()) return Collect(merged, key, entries, mappings);
    for (size_t i = 0; i < merged.size() && *mappings <= kMaxMerged; ++i)
      Collect(merged[i], key, entries, mappings);
  }

  void SetField(const YAML::Node& node, const std::string& key, Message* message,
                const Field* field) {
    if (field->is_map()) return MergeMap(node, key, message, field);
    if (field->is_repeated()) return SetList(node, key, message, field);
    if (field->message_type() == nullptr) return SetScalar(node, key, message, field, field);
    Message* child = message->GetReflection()->MutableMessage(message, field);
    if (!IsRange(field->message_type())) return Merge(node, key, child);
    if (node.IsMap()) return Merge(node, key, child, field);
    if (node.IsSequence() && node.size() != 2) return Expected(node, key, "[min, max]");
    for (int end = 0; end < 2; ++end) {
      const bool was_clean = diagnostics_->empty();
      SetScalar(node.IsSequence() ? node[end] : node, key, child, field->message_type()->field(end),
                field);
      if (was_clean && !diagnostics_->empty()) break;
    }
  }

  void SetList(const YAML::Node& node, const std::string& key, Message* message,
               const Field* field) {
    const auto* access = message->GetReflection();
    access->ClearField(message, field);
    if (node.IsScalar() && field->message_type() == nullptr) {
      return SetScalar(node, key, message, field, field);
    }
    if (!node.IsSequence()) return Expected(node, key, "a list");
    if (node.size() > kMaxEntries) return Expected(node, key, "at most 256 entries");
    for (size_t i = 0; i < node.size(); ++i) {
      diagnostics_->SetPlace(Child(key, i), place_(node[i]));
      if (field->message_type() == nullptr) {
        SetScalar(node[i], key, message, field, field);
      } else {
        Merge(node[i], Child(key, i), access->AddMessage(message, field));
      }
    }
  }

  void MergeMap(const YAML::Node& node, const std::string& key, Message* message,
                const Field* field) {
    const auto* access = message->GetReflection();
    const auto* type = field->message_type();
    ForEachEntry(node, key, [&](const YAML::Node& name, const YAML::Node& value) {
      if (!IsEntryName(name.Scalar())) {
        return Expected(name, key, "a name of letters, digits, '_', '-' and '.'");
      }
      const std::string child = Child(key, name.Scalar());
      diagnostics_->SetPlace(child, place_(name));
      std::vector<std::string> names;
      names.reserve(access->FieldSize(*message, field));
      for (int i = 0; i < access->FieldSize(*message, field); ++i) {
        names.push_back(EntryName(access->GetRepeatedMessage(*message, field, i)));
      }
      const auto found = std::ranges::find(names, name.Scalar());
      if (!value.IsNull()) {
        Message* entry = found == names.end() ? access->AddMessage(message, field)
                                              : FindEntry(message, field, name.Scalar());
        entry->GetReflection()->SetString(entry, type->map_key(), name.Scalar());
        if (type->map_value()->message_type() == nullptr) {
          SetScalar(value, child, entry, type->map_value(), field);
        } else {
          SetField(value, child, entry, type->map_value());
        }
      } else if (found == names.end()) {
        std::ranges::sort(names);
        Fail(name, key, Unknown("entry to remove", name.Scalar(), names));
      } else if (IsSpelledNull(name, value)) {
        access->SwapElements(message, field, found - names.begin(), names.size() - 1);
        access->RemoveLast(message, field);
      }
    });
  }

  std::optional<double> Number(const YAML::Node& node, const std::string& key, bool whole,
                               const Field* bounds) {
    double value = 0;
    if (!node.IsScalar() ||
        !absl::SimpleAtod(absl::StrReplaceAll(node.Scalar(), {{"_", ""}}), &value) ||
        !std::isfinite(value) || (whole && value != std::floor(value))) {
      Expected(node, key, whole ? "a whole number" : "a number");
    } else if (whole && node.Scalar().ends_with(".000")) {
      Fail(node, key,
           Quoted(node.Scalar()) + " is ambiguous; write thousands as in 600000, 600_000 or 6e5");
    } else if (const std::string problem = BoundsProblem(bounds, value); !problem.empty()) {
      Fail(node, key, problem);
    } else {
      return value;
    }
    return std::nullopt;
  }

  void SetEnum(const YAML::Node& node, const std::string& key, Message* message,
               const Field* field) {
    std::vector<std::string> names;
    for (int i = 1; i < field->enum_type()->value_count(); ++i) {
      names.push_back(YamlName(field->enum_type()->value(i)));
      if (node.IsScalar() && absl::EqualsIgnoreCase(node.Scalar(), names.back())) {
        const auto* access = message->GetReflection();
        const auto* value = field->enum_type()->value(i);
        return field->is_repeated() ? access->AddEnum(message, field, value)
                                    : access->SetEnum(message, field, value);
      }
    }
    Expected(node, key, absl::StrCat("one of ", absl::StrJoin(names, ", ")));
  }

  // Appends, if the field is a list.
  void SetScalar(const YAML::Node& node, const std::string& key, Message* message,
                 const Field* field, const Field* bounds) {
    using Access = google::protobuf::Reflection;
    const Access* access = message->GetReflection();
    const bool list = field->is_repeated();
    const auto type = field->cpp_type();
    if (type == Field::CPPTYPE_ENUM) return SetEnum(node, key, message, field);
    if (type == Field::CPPTYPE_BOOL) {
      bool value = false;
      if (!YAML::convert<bool>::decode(node, value)) return Expected(node, key, "true or false");
      return access->SetBool(message, field, value);
    }
    if (type == Field::CPPTYPE_STRING) {
      if (!node.IsScalar() || node.Scalar().empty() ||
          !utf8_range::IsStructurallyValid(node.Scalar())) {
        return Expected(node, key, "UTF-8 text");
      }
      if (field->name() == "expr" || key.starts_with("episode.fall_when.")) {
        if (!text_) text_ = file_.empty() ? "" : ReadFile(file_, kMaxYamlBytes).value_or("");
        diagnostics_->SetTextPlaces(key, file_.string(), PlacesOfText(*text_, node));
      }
      return list ? access->AddString(message, field, node.Scalar())
                  : access->SetString(message, field, node.Scalar());
    }
    const std::optional<double> value = Number(node, key, type != Field::CPPTYPE_DOUBLE, bounds);
    if (!value) return;
    if (type == Field::CPPTYPE_DOUBLE) {
      (access->*(list ? &Access::AddDouble : &Access::SetDouble))(message, field, *value);
    } else if (type == Field::CPPTYPE_INT32) {
      (access->*(list ? &Access::AddInt32 : &Access::SetInt32))(message, field, *value);
    } else {
      access->SetInt64(message, field, *value);
    }
  }

  std::function<std::string(const YAML::Node&)> place_;
  Diagnostics* diagnostics_;
  const Path file_;
  // Read when an expression needs it.
  std::optional<std::string> text_;
};

}  // namespace

std::string PlaceOf(const Path& path, const YAML::Node& node) {
  return absl::StrCat(path.string(), ":", node.Mark().line + 1);
}

absl::StatusOr<YAML::Node> LoadYaml(const Path& path) {
  ABSL_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kMaxYamlBytes));
  std::vector<YAML::Node> documents;
  try {
    documents = YAML::LoadAll(text);
  } catch (const YAML::DeepRecursion& error) {
    return Invalid(path.string(), ":", error.mark.line + 1, ": not valid YAML: nested over ",
                   error.depth() - 1, " deep");
  } catch (const YAML::Exception& error) {
    return Invalid(path.string(), ":", error.mark.line + 1, ": not valid YAML: ", error.msg,
                   InvisibleCause(text),
                   absl::StrContains(error.msg, "flow") && absl::StrContains(text, "expr:")
                       ? kQuoteAdvice
                       : "");
  }
  std::erase_if(documents, [](const YAML::Node& node) { return node.IsNull(); });
  if (documents.size() > 1) {
    return Invalid(PlaceOf(path, documents[1]), ": a second document; a file may hold only one");
  }
  if (documents.empty() || !documents[0].IsMap()) {
    return Invalid(path.string(), ":1: expected a mapping of keys to values");
  }
  return documents[0];
}

void MergeYaml(const YAML::Node& document, const Path& path, const std::string& root_key,
               bool extendable, Message* message, Diagnostics* diagnostics) {
  diagnostics->SetPlace(root_key, path.string());
  Reader([&](const YAML::Node& node) { return PlaceOf(path, node); }, diagnostics, path)
      .Merge(document, root_key, message, nullptr, extendable);
}

void MergeSetting(std::string_view setting, Message* message, Diagnostics* diagnostics) {
  const std::string place = absl::StrCat("--set ", Quoted(setting));
  const size_t equals = setting.find('=');
  if (equals == std::string_view::npos || equals + 1 == setting.size()) {
    return diagnostics->AddAt(place, "", "expected key=value");
  }
  YAML::Node node;
  try {
    node = YAML::Load(std::string(setting.substr(equals + 1)));
  } catch (const YAML::Exception& error) {
    return diagnostics->AddAt(place, "", absl::StrCat("the value is not valid YAML: ", error.msg));
  }
  // The keys under a curriculum's `from` hold dots of their own.
  const std::string_view key = absl::StripAsciiWhitespace(setting.substr(0, equals));
  const std::vector<std::string> parts = absl::StrSplit(
      key, absl::MaxSplits(
               '.', key.starts_with("curricula.") && absl::StrContains(key, ".from.") ? 3 : 16));
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    YAML::Node parent(YAML::NodeType::Map);
    parent[*part] = node;
    node.reset(parent);
  }
  Reader([&](const YAML::Node&) { return std::string(place); }, diagnostics)
      .Merge(node, "", message);
}

}  // namespace stride
