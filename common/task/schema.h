// Reflection over the configuration messages.
#ifndef STRIDE_COMMON_TASK_SCHEMA_H_
#define STRIDE_COMMON_TASK_SCHEMA_H_

#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "common/task/diagnostics.h"
#include "google/protobuf/message.h"

namespace stride {

using Field = google::protobuf::FieldDescriptor;
using Message = google::protobuf::Message;

// Range or Factor.
bool IsRange(const google::protobuf::Descriptor* type);

std::vector<std::string> KeysOf(const google::protobuf::Descriptor* type);

// JOINT_ROLE_HIP_YAW is "hip_yaw".
std::string YamlName(const google::protobuf::EnumValueDescriptor* value);

// The entry of a string-keyed map, or null.
Message* FindEntry(Message* owner, const Field* map, std::string_view name);
std::string EntryName(const Message& entry);

// Why `value` breaks the field's bounds; empty if it does not.
std::string BoundsProblem(const Field* field, double value);

// Reports needed keys that are missing and ranges that are upside down. Then writes out every
// default, so that a stored run does not change when a later release's defaults do.
void Complete(Message* message, const std::string& key, Diagnostics* diagnostics);

// A real number inside a message, such as "commands.vx_m_s.max".
struct NumberRef {
  static absl::StatusOr<NumberRef> Find(Message* root, std::string_view key);

  double Get() const { return owner->GetReflection()->GetDouble(*owner, field); }
  void Set(double value) const { owner->GetReflection()->SetDouble(owner, field, value); }

  Message* owner;
  const Field* field;
  // The field whose bounds apply: the range, for one of its ends.
  const Field* bounded_by;
};

}  // namespace stride

#endif  // STRIDE_COMMON_TASK_SCHEMA_H_
