#ifndef STRIDE_ACTOR_IMPORT_JOINT_LINES_H_
#define STRIDE_ACTOR_IMPORT_JOINT_LINES_H_

#include "actor/import/description.h"

namespace stride {

// A joint is a line, and a file may put its origin anywhere on it. This slides each moving joint's
// anchor to where the line meets its neighbours', or else passes what the joint carries.
void CentreAnchors(Description* body);

}  // namespace stride

#endif  // STRIDE_ACTOR_IMPORT_JOINT_LINES_H_
