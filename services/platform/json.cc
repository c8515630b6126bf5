#include "services/platform/json.h"

#include <iostream>

#include "absl/strings/str_format.h"
#include "common/task/command_bands.h"
#include "common/task/schema.h"
#include "common/task/task.h"

namespace stride {

namespace {

std::string Rounded(const Json& value) {
  if (value.is_null()) return "-";
  if (value.is_string()) return value.get<std::string>();
  if (value.is_array() && value.size() == 2) return Rounded(value[0]) + " to " + Rounded(value[1]);
  if (!value.is_number_float()) return Dump(value);
  return absl::StrFormat("%.*g", std::abs(value.get<double>()) < 1000 ? 4 : 7, value.get<double>());
}

void PrintList(const Json& object, const std::string& indent) {
  for (const auto& [key, value] : object.items()) {
    if (value.is_structured() && value.empty()) continue;
    std::cout << indent << (object.is_array() ? "-" : key + ":");
    const auto simple = [](const Json& part) {
      return part.is_primitive() || (part.is_array() && part.size() == 2);
    };
    if (value.is_structured() && value.size() <= 4 && !value.begin()->is_string() &&
        std::ranges::all_of(value, simple)) {
      for (const auto& [name, part] : value.items())
        std::cout << (value.is_object() ? "  " + name : "") << " " << Rounded(part);
      std::cout << "\n";
    } else if (value.is_object() || (value.is_array() && !value[0].is_number())) {
      std::cout << "\n";
      PrintList(value, indent + "  ");
    } else {
      std::cout << " " << Rounded(value) << "\n";
    }
  }
}

// With the measures that suit its kind of command.
Json SummaryJson(const v1::TestSummary& summary) {
  Json json = summary.has_plans() ? ToJson(summary.plans()) : Json::object();
  json.update(ToJson(summary));
  for (const char* key : {"plans", "bands"}) json.erase(key);
  if (!summary.has_plans()) json.erase("modes");
  for (const char* key : {"speed_error_m_s", "yaw_rate_error_rad_s", "commanded_velocity",
                          "achieved_velocity", "commands_beyond_range", "turning_radius_m"}) {
    if (summary.has_plans()) json.erase(key);
  }
  return json;
}

// Of a single field if `index` is negative.
Json ValueOf(const Message& message, const Field* field, int index) {
  const auto* access = message.GetReflection();
  const auto get = [&](auto single, auto repeated) {
    return index < 0 ? (access->*single)(message, field)
                     : (access->*repeated)(message, field, index);
  };
  using Access = google::protobuf::Reflection;
  switch (field->cpp_type()) {
    case Field::CPPTYPE_DOUBLE:
      return get(&Access::GetDouble, &Access::GetRepeatedDouble);
    case Field::CPPTYPE_FLOAT:
      return get(&Access::GetFloat, &Access::GetRepeatedFloat);
    case Field::CPPTYPE_INT32:
      return get(&Access::GetInt32, &Access::GetRepeatedInt32);
    case Field::CPPTYPE_INT64:
      return get(&Access::GetInt64, &Access::GetRepeatedInt64);
    case Field::CPPTYPE_UINT32:
      return get(&Access::GetUInt32, &Access::GetRepeatedUInt32);
    case Field::CPPTYPE_UINT64:
      return get(&Access::GetUInt64, &Access::GetRepeatedUInt64);
    case Field::CPPTYPE_BOOL:
      return get(&Access::GetBool, &Access::GetRepeatedBool);
    case Field::CPPTYPE_STRING:
      return get(&Access::GetString, &Access::GetRepeatedString);
    case Field::CPPTYPE_ENUM:
      return YamlName(get(&Access::GetEnum, &Access::GetRepeatedEnum));
    case Field::CPPTYPE_MESSAGE:
      break;
  }
  return ToJson(index < 0 ? access->GetMessage(message, field)
                          : access->GetRepeatedMessage(message, field, index));
}

}  // namespace

std::string Dump(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void Print(const Json& result, bool as_json) {
  if (as_json) {
    std::cout << Dump(result, 2) << "\n";
  } else {
    PrintList(result, "");
  }
}

Json ToJson(const Message& message) {
  Json object = Json::object();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const Field* field = message.GetDescriptor()->field(i);
    Json& value = object[std::string(field->name())];
    if (!field->is_repeated()) {
      if (!field->has_presence() || message.GetReflection()->HasField(message, field)) {
        value = ValueOf(message, field, -1);
      }
      continue;
    }
    value = Json::array();
    for (int k = 0; k < message.GetReflection()->FieldSize(message, field); ++k) {
      value.push_back(ValueOf(message, field, k));
    }
    if (!field->is_map()) continue;
    std::map<std::string, Json> sorted;
    for (Json& entry : value) sorted[entry["key"]] = std::move(entry["value"]);
    value = sorted;
  }
  return object;
}

Json VerdictJson(const v1::Verdict& verdict) {
  Json result = {{"walks", verdict.walks()},
                 {"gait", verdict.gait()},
                 {"failures", ToJson(verdict)["failures"]}};
  result.update(SummaryJson(verdict.walk_test()));
  for (const std::string_view name : kBands) {
    if (!verdict.band_gaits().contains(name)) continue;
    Json& band = result["bands"][name] = {{"gait", verdict.band_gaits().at(name)}};
    band.update(SummaryJson(verdict.walk_test().bands().at(name)));
  }
  if (verdict.trials().empty()) return result;
  result["passes"] = verdict.passes();
  for (const std::string& name : SortedKeys(verdict.trials()))
    result["trials"][name] = SummaryJson(verdict.trials().at(name));
  return result;
}

}  // namespace stride
