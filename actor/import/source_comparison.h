#ifndef STRIDE_ACTOR_IMPORT_SOURCE_COMPARISON_H_
#define STRIDE_ACTOR_IMPORT_SOURCE_COMPARISON_H_

#include <string>

#include "actor/import/anatomy.h"

namespace stride {

// Puts the written model and MuJoCo's own reading of the maker's file into the same random poses,
// and compares the place, mass and inertia of every link. Returns a note, or an error if they
// differ.
absl::StatusOr<std::string> CompareWithSource(const Anatomy& anatomy, const std::string& mjcf);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_SOURCE_COMPARISON_H_
