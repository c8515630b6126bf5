#ifndef STRIDE_DEPLOY_RAMP_H_
#define STRIDE_DEPLOY_RAMP_H_

#include <span>

#include "deploy/readings_monitor.h"

namespace stride {

// Joint targets on their way to the rest pose, in the driver's order.
class Ramp {
 public:
  // It takes `least_s`, or longer if a joint would go too fast. Joints that were limp start from
  // their readings, and stiffen over a moment.
  void Begin(const JointValues& from_rad, std::span<const BoundJoint> joints, double now_s,
             double least_s, bool were_limp);

  bool IsDone(double now_s) const { return now_s - start_s_ >= duration_s_; }
  double TargetRad(int joint, double rest_rad, double now_s) const;
  // The share of kp to use.
  double Stiffness(double now_s) const;

 private:
  JointValues from_rad_{};
  double start_s_ = 0, duration_s_ = 0, stiff_s_ = 0;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_RAMP_H_
