#include "common/task/yaml_writer.h"

#include <format>
#include <map>
#include <vector>

#include "yaml-cpp/emitter.h"

namespace stride {
namespace {

void EmitMessage(const Message& message, YAML::Emitter& out);

// `index` is negative for a field that is not a list.
void EmitValue(const Message& message, const Field* field, int index, YAML::Emitter& out) {
  const auto* access = message.GetReflection();
  const bool one = index < 0;
  switch (field->cpp_type()) {
    case Field::CPPTYPE_DOUBLE:
      out << std::format("{}", one ? access->GetDouble(message, field)
                                   : access->GetRepeatedDouble(message, field, index));
      break;
    case Field::CPPTYPE_INT32:
      out << (one ? access->GetInt32(message, field)
                  : access->GetRepeatedInt32(message, field, index));
      break;
    case Field::CPPTYPE_INT64:
      out << access->GetInt64(message, field);
      break;
    case Field::CPPTYPE_BOOL:
      out << access->GetBool(message, field);
      break;
    case Field::CPPTYPE_ENUM:
      out << YamlName(one ? access->GetEnum(message, field)
                          : access->GetRepeatedEnum(message, field, index));
      break;
    case Field::CPPTYPE_STRING:
      out << (one ? access->GetString(message, field)
                  : access->GetRepeatedString(message, field, index));
      break;
    default:
      EmitMessage(one ? access->GetMessage(message, field)
                      : access->GetRepeatedMessage(message, field, index),
                  out);
  }
}

void EmitField(const Message& message, const Field* field, YAML::Emitter& out) {
  if (!field->is_repeated()) return EmitValue(message, field, -1, out);
  const auto* access = message.GetReflection();
  const int size = access->FieldSize(message, field);
  if (field->is_map()) {
    std::map<std::string, const Message*> sorted;
    for (int i = 0; i < size; ++i) {
      const Message& entry = access->GetRepeatedMessage(message, field, i);
      sorted[EntryName(entry)] = &entry;
    }
    out << YAML::BeginMap;
    for (const auto& [name, entry] : sorted) {
      out << YAML::Key << name << YAML::Value << YAML::Flow;
      EmitValue(*entry, field->message_type()->map_value(), -1, out);
    }
    out << YAML::EndMap;
    return;
  }
  out << (field->message_type() ? YAML::Block : YAML::Flow) << YAML::BeginSeq;
  for (int i = 0; i < size; ++i) EmitValue(message, field, i, out << YAML::Flow);
  out << YAML::EndSeq;
}

void EmitMessage(const Message& message, YAML::Emitter& out) {
  if (const auto* type = message.GetDescriptor(); IsRange(type)) {
    out << YAML::Flow << YAML::BeginSeq;
    EmitValue(message, type->field(0), -1, out);
    EmitValue(message, type->field(1), -1, out);
    out << YAML::EndSeq;
    return;
  }
  std::vector<const Field*> fields;
  message.GetReflection()->ListFields(message, &fields);
  out << YAML::BeginMap;
  for (const Field* field : fields) {
    out << YAML::Key << std::string(field->name()) << YAML::Value;
    EmitField(message, field, out);
  }
  out << YAML::EndMap;
}

}  // namespace

std::string ToYaml(const Message& message) {
  YAML::Emitter out;
  EmitMessage(message, out);
  return std::string(out.c_str()) + "\n";
}

}  // namespace stride
