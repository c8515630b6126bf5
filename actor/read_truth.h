#ifndef STRIDE_ACTOR_READ_TRUTH_H_
#define STRIDE_ACTOR_READ_TRUTH_H_

#include "actor/simulator.h"
#include "actor/truth.h"

namespace stride {

// Fills all but torques and work, right after a physics step. Contacts are that step's; positions
// are brought up to its end.
void ReadTruth(const Simulator& simulator, Truth* truth);

}  // namespace stride

#endif  // STRIDE_ACTOR_READ_TRUTH_H_
