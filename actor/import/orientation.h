#ifndef STRIDE_ACTOR_IMPORT_ORIENTATION_H_
#define STRIDE_ACTOR_IMPORT_ORIENTATION_H_

#include "actor/import/anatomy.h"

namespace stride {

// Turns the robot so that z is up and the first leg is on the side of y, and puts the origin
// between the legs. Returns that turn.
absl::StatusOr<Matrix3d> StandUpright(const ImportChoices& choices, Anatomy* anatomy);

// Turns it round, if its feet and knees say that it faces -x, and gives the legs their sides.
absl::Status FaceForward(const ImportChoices& choices, Matrix3d from_file, Anatomy* anatomy);

// The left knee's bend about y, which is positive for a human's.
double KneeBendRad(const Anatomy& anatomy);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_ORIENTATION_H_
