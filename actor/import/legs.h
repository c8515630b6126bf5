#ifndef STRIDE_ACTOR_IMPORT_LEGS_H_
#define STRIDE_ACTOR_IMPORT_LEGS_H_

#include <span>
#include <string>

#include "actor/import/anatomy.h"

namespace stride {

// Sets `legs` and `base`: the heaviest and longest pair of like limbs, or those that end in `feet`.
// Which is left is not known yet.
absl::Status FindLegs(std::span<const std::string> feet, Anatomy* anatomy);

// The point of a leg that is furthest from its hip, as far as joints and masses show.
Vector3d TipM(const Anatomy& anatomy, int leg);

// For an upright robot. Drops toes and anything else past the ankle from `legs`.
absl::Status AssignLegRoles(Anatomy* anatomy);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_LEGS_H_
