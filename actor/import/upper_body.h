// Tells the waist, the head and the arms apart, from where their joints are.
#ifndef STRIDE_ACTOR_IMPORT_UPPER_BODY_H_
#define STRIDE_ACTOR_IMPORT_UPPER_BODY_H_

#include "actor/import/anatomy.h"

namespace stride {

// For the held joints, whose mirrors must be paired already. Toes and fingers keep the role
// "other".
void AssignUpperBodyRoles(Anatomy* anatomy);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_UPPER_BODY_H_
