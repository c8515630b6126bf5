#ifndef STRIDE_ACTOR_IMPORT_ROBOT_FILE_H_
#define STRIDE_ACTOR_IMPORT_ROBOT_FILE_H_

#include <string>
#include <vector>

#include "actor/import/anatomy.h"

namespace stride {

struct ProposedRobot {
  v1::Robot robot;
  // Whether any leg joint's gains are a guess, and so follow the tuning.
  bool has_guessed_gains = false;
};

// Proposes gains and missing limits. Guessed rotor inertias, and notes on all guesses, go into
// `anatomy`.
absl::StatusOr<ProposedRobot> ProposeRobot(const ImportChoices& choices, const ImportTuning& tuning,
                                           Anatomy* anatomy);

// The IMU's frame as seen from the base, in the rest pose.
Matrix3d BaseFromImu(const Anatomy& anatomy);

double TwoDigits(double value);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_ROBOT_FILE_H_
