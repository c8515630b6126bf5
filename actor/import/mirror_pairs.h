#ifndef STRIDE_ACTOR_IMPORT_MIRROR_PAIRS_H_
#define STRIDE_ACTOR_IMPORT_MIRROR_PAIRS_H_

#include <span>
#include <string>

#include "actor/import/anatomy.h"

namespace stride {

// Gives each moving joint its mirror image, if it has one, and a side. Where the two have different
// zeros, it turns the right one to match. `named` is as ImportChoices::mirror.
absl::Status PairMirrors(std::span<const std::string> named, Anatomy* anatomy);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_MIRROR_PAIRS_H_
