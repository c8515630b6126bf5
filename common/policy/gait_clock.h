#ifndef STRIDE_COMMON_POLICY_GAIT_CLOCK_H_
#define STRIDE_COMMON_POLICY_GAIT_CLOCK_H_

#include <cmath>

#include "common/policy/sensor_frame.h"
#include "stride/v1/policy.pb.h"

namespace stride {

// Of one gait cycle: a step with each foot.
inline double GaitPeriodS(const v1::PolicyInterface& interface, const Command& command) {
  return interface.period_base_s() +
         interface.period_span_s() *
             std::exp(-command.PlanarSpeed() / interface.period_decay_m_s());
}

// The left leg is foot 0, and the right leg half a cycle behind it.
inline double LegPhase(double phase, int foot) {
  return foot == 0 ? phase : phase + (phase < 0.5 ? 0.5 : -0.5);
}

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_GAIT_CLOCK_H_
