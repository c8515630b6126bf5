#ifndef STRIDE_ACTOR_IMPORT_ROBOT_FILE_H_
#define STRIDE_ACTOR_IMPORT_ROBOT_FILE_H_

#include "actor/import/anatomy.h"

namespace stride {
// The X2's leg and mass, on which the gains and the starter task were tuned.
inline constexpr double kTunedLegM = 0.675, kTunedMassKg = 42;

// Proposes gains and missing limits. Guessed rotor inertias, and notes on all guesses, go into
// `anatomy`.
v1::Robot DescribeRobot(Anatomy* anatomy);
}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_ROBOT_FILE_H_
