// The motion that `stride identify` measures a robot by.
#ifndef STRIDE_DEPLOY_CHIRP_H_
#define STRIDE_DEPLOY_CHIRP_H_

#include "stride/v1/policy.pb.h"

namespace stride {

inline constexpr double kChirpS = 20;

// A joint's target at this time. It starts and ends at the rest pose, stays within 0.2 rad of it
// and within the joint's range, and moves at 3 rad/s at most. Each `index` gets a rhythm of its
// own.
double ChirpTargetRad(const v1::PolicyJoint& joint, int index, double time_s);

}  // namespace stride

#endif  // STRIDE_DEPLOY_CHIRP_H_
