#ifndef STRIDE_ACTOR_IMPORT_IMPORT_H_
#define STRIDE_ACTOR_IMPORT_IMPORT_H_

#include <span>
#include <string>
#include <vector>

#include "common/base/files.h"

namespace stride {

// The texts of robot.xml, robot.yaml and task.yaml.
struct ImportedRobot {
  std::string mjcf, robot_yaml, task_yaml;
  // What was found, guessed or mended.
  std::vector<std::string> notes;
};

// From a URDF or MJCF file. `keep` names joints outside the legs that the policy is to move too.
absl::StatusOr<ImportedRobot> ImportRobot(const Path& model, std::span<const std::string> keep);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_IMPORT_H_
