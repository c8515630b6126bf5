#ifndef STRIDE_SERVICES_TRAINING_IMPORT_TRIALS_H_
#define STRIDE_SERVICES_TRAINING_IMPORT_TRIALS_H_

#include "actor/import/import.h"

namespace stride {

// Writes robot.xml, robot.yaml and task.yaml, and returns the task's path.
absl::StatusOr<Path> WriteImported(const ImportedRobot& robot, const Path& folder);

// Trains for some seconds with each of a few cadences and stiffnesses, says how each did, and
// returns what learnt best.
absl::StatusOr<ImportTuning> TuneByTrials(const Importer& importer);

}  // namespace stride

#endif  // STRIDE_SERVICES_TRAINING_IMPORT_TRIALS_H_
