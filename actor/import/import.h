#ifndef STRIDE_ACTOR_IMPORT_IMPORT_H_
#define STRIDE_ACTOR_IMPORT_IMPORT_H_

#include <memory>
#include <string>
#include <vector>

#include "actor/import/choices.h"
#include "common/base/files.h"

namespace stride {

struct Anatomy;

// The texts of robot.xml, robot.yaml and task.yaml.
struct ImportedRobot {
  std::string mjcf, robot_yaml, task_yaml;
  // What was found, guessed or mended.
  std::vector<std::string> notes;
  double period_s = 0;
  // Whether ImportTuning::stiffness changes anything.
  bool has_guessed_gains = false;
};

class Importer {
 public:
  // From a URDF or MJCF file.
  static absl::StatusOr<Importer> Read(const Path& model, const ImportChoices& choices);

  // Fails if the model that it would write differs from the file's.
  absl::StatusOr<ImportedRobot> Propose(const ImportTuning& tuning) const;

 private:
  std::shared_ptr<const Anatomy> anatomy_;
  ImportChoices choices_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_IMPORT_H_
