#ifndef STRIDE_COMMON_TASK_TASK_LOADER_H_
#define STRIDE_COMMON_TASK_TASK_LOADER_H_

#include <span>
#include <string>
#include <string_view>

#include "common/base/files.h"
#include "common/task/diagnostics.h"
#include "stride/v1/task.pb.h"

namespace stride {

// The file that `name` means: `configs/<kind>/<name><extension>` if that is shipped, and otherwise
// a path relative to `folder`. The error lists the shipped names.
absl::StatusOr<Path> FindConfig(const Path& configs, std::string_view kind,
                                std::string_view extension, const std::string& name,
                                const Path& folder = {});

// Gives the bundle a shipped robot, or that of a file relative to `folder`.
absl::Status LoadRobot(const Path& configs, const std::string& name, const Path& folder,
                       v1::TaskBundle* bundle, Diagnostics* diagnostics);

// Reads a task, the tasks it extends, `key=value` settings and its robot, and checks all that needs
// no simulator. `diagnostics` keeps the keys' places for later checks; the robot's are under
// "robot".
absl::StatusOr<v1::TaskBundle> LoadTask(const Path& configs, const std::string& name,
                                        std::span<const std::string> settings,
                                        Diagnostics* diagnostics);

// Text that is safe in a protobuf string, whatever bytes a path or an argument held.
std::string AsUtf8(std::string_view text);

}  // namespace stride

#endif  // STRIDE_COMMON_TASK_TASK_LOADER_H_
