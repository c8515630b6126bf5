#include "common/task/schema.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "stride/v1/options.pb.h"
#include "stride/v1/task.pb.h"

namespace stride {
namespace {

void WriteDefault(Message* message, const Field* field) {
  const auto* access = message->GetReflection();
  switch (field->cpp_type()) {
    case Field::CPPTYPE_DOUBLE:
      return access->SetDouble(message, field, field->default_value_double());
    case Field::CPPTYPE_INT32:
      return access->SetInt32(message, field, field->default_value_int32());
    case Field::CPPTYPE_INT64:
      return access->SetInt64(message, field, field->default_value_int64());
    case Field::CPPTYPE_BOOL:
      return access->SetBool(message, field, field->default_value_bool());
    default:
      return access->SetEnum(message, field, field->default_value_enum());
  }
}

void CompleteEach(Message* message, const Field* field, const std::string& key,
                  Diagnostics* diagnostics) {
  const auto* access = message->GetReflection();
  for (int i = 0; i < access->FieldSize(*message, field); ++i) {
    Message* item = access->MutableRepeatedMessage(message, field, i);
    if (!field->is_map()) {
      Complete(item, Child(key, i), diagnostics);
    } else if (const Field* value = field->message_type()->map_value(); value->message_type()) {
      Complete(item->GetReflection()->MutableMessage(item, value), Child(key, EntryName(*item)),
               diagnostics);
    }
  }
}

}  // namespace

bool IsRange(const google::protobuf::Descriptor* type) {
  return type == v1::Range::descriptor() || type == v1::Factor::descriptor();
}

std::vector<std::string> KeysOf(const google::protobuf::Descriptor* type) {
  std::vector<std::string> keys;
  keys.reserve(type->field_count());
  for (int i = 0; i < type->field_count(); ++i) keys.emplace_back(type->field(i)->name());
  return keys;
}

std::string YamlName(const google::protobuf::EnumValueDescriptor* value) {
  const size_t prefix = value->type()->value(0)->name().rfind('_') + 1;
  return absl::AsciiStrToLower(value->name().substr(prefix));
}

std::string EntryName(const Message& entry) {
  return entry.GetReflection()->GetString(entry, entry.GetDescriptor()->map_key());
}

Message* FindEntry(Message* owner, const Field* map, std::string_view name) {
  const auto* access = owner->GetReflection();
  for (int i = 0; i < access->FieldSize(*owner, map); ++i) {
    Message* entry = access->MutableRepeatedMessage(owner, map, i);
    if (EntryName(*entry) == name) return entry;
  }
  return nullptr;
}

std::string BoundsProblem(const Field* field, double value) {
  const auto& options = field->options();
  if (!options.HasExtension(v1::min)) return "";
  const double min = options.GetExtension(v1::min), max = options.GetExtension(v1::max);
  if (value >= min && value <= max) return "";
  return absl::StrCat(value, " is out of range; valid values: ", min, " to ", max);
}

void Complete(Message* message, const std::string& key, Diagnostics* diagnostics) {
  const auto* type = message->GetDescriptor();
  const auto* access = message->GetReflection();
  for (int i = 0; i < type->field_count(); ++i) {
    const Field* field = type->field(i);
    const std::string child = Child(key, field->name());
    const bool present = field->is_repeated() ? access->FieldSize(*message, field) > 0
                                              : access->HasField(*message, field);
    if (!present && field->options().GetExtension(v1::needed)) {
      diagnostics->Add(child, "this key is required");
    } else if (field->message_type() == nullptr) {
      if (!present && field->has_default_value()) WriteDefault(message, field);
    } else if (field->is_repeated()) {
      CompleteEach(message, field, child, diagnostics);
    } else if (present || !IsRange(field->message_type())) {
      Complete(access->MutableMessage(message, field), child, diagnostics);
    }
  }
  if (IsRange(type)) {
    const double min = access->GetDouble(*message, type->field(0));
    const double max = access->GetDouble(*message, type->field(1));
    if (min > max) diagnostics->Add(key, "the minimum ", min, " is above the maximum ", max);
  }
}

absl::StatusOr<NumberRef> NumberRef::Find(Message* root, std::string_view key) {
  const std::vector<std::string_view> parts = absl::StrSplit(key, '.');
  Message* owner = root;
  const Field* parent = nullptr;
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto* type = owner->GetDescriptor();
    const Field* field = type->FindFieldByName(parts[i]);
    if (field == nullptr) return Invalid(Unknown("key", parts[i], KeysOf(type)));
    if (field->is_map() && ++i < parts.size()) {
      owner = FindEntry(owner, field, parts[i]);
      if (owner == nullptr) return Invalid("the task has no entry ", Quoted(parts[i]));
      parent = std::exchange(field, field->message_type()->map_value());
    }
    if (field->is_repeated()) break;
    if (field->cpp_type() == Field::CPPTYPE_DOUBLE && i + 1 == parts.size()) {
      return NumberRef{
          owner, field,
          IsRange(type) || field->containing_type()->map_key() != nullptr ? parent : field};
    }
    if (field->message_type() == nullptr) break;
    owner = owner->GetReflection()->MutableMessage(owner, field);
    parent = field;
  }
  return Invalid(Quoted(key), " is not one real number; for a range, name its .min or .max");
}

}  // namespace stride
