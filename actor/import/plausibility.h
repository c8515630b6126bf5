// Whether sizes, masses, inertias and limits can belong to one robot. A wrong unit is refused, and
// a figure that only stands in for a real one is dropped, with a note.
#ifndef STRIDE_ACTOR_IMPORT_PLAUSIBILITY_H_
#define STRIDE_ACTOR_IMPORT_PLAUSIBILITY_H_

#include <string>

#include "actor/import/anatomy.h"

namespace stride {

absl::Status CheckAngleUnits(Description* body);

// Once the legs are measured. It also mends impossible inertias.
absl::Status CheckSizes(const std::string& file, Anatomy* anatomy);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_PLAUSIBILITY_H_
