#ifndef STRIDE_ACTOR_IMPORT_CROUCH_H_
#define STRIDE_ACTOR_IMPORT_CROUCH_H_

#include "actor/import/anatomy.h"

namespace stride {
// Sets the rest pose: the knees bent, and the soles level under the centre of mass.
void Crouch(Anatomy* anatomy);
}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_CROUCH_H_
