// Strict YAML into configuration messages. Mappings merge into what the message already holds,
// lists replace it, and `null` removes a key or a named entry.
#ifndef STRIDE_COMMON_TASK_YAML_READER_H_
#define STRIDE_COMMON_TASK_YAML_READER_H_

#include <string>
#include <string_view>

#include "common/base/files.h"
#include "common/task/diagnostics.h"
#include "common/task/schema.h"
#include "yaml-cpp/node/node.h"

namespace stride {

inline constexpr size_t kMaxYamlBytes = 1 << 20;

// The file's single document, which must be a mapping.
absl::StatusOr<YAML::Node> LoadYaml(const Path& path);

std::string PlaceOf(const Path& path, const YAML::Node& node);

// Keys are recorded under `root_key`. A top-level `extend` is left to the caller if `extendable`.
void MergeYaml(const YAML::Node& document, const Path& path, const std::string& root_key,
               bool extendable, Message* message, Diagnostics* diagnostics);

// Applies "ppo.clip=0.1", whose value is YAML.
void MergeSetting(std::string_view setting, Message* message, Diagnostics* diagnostics);

}  // namespace stride

#endif  // STRIDE_COMMON_TASK_YAML_READER_H_
