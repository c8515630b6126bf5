#include "deploy/ramp.h"

#include <algorithm>
#include <cmath>

#include "deploy/safety.h"

namespace stride {

namespace {

constexpr double kTopSpeedRadPerS = 2, kStiffenS = 0.25;
// A smooth step's top speed, over its mean.
constexpr double kPeakFactor = 1.5;

}  // namespace

void Ramp::Begin(const JointValues& from_rad, std::span<const BoundJoint> joints, double now_s,
                 double least_s, bool were_limp) {
  start_s_ = now_s;
  duration_s_ = std::max(least_s, were_limp ? kStiffenS : 1e-6);
  if (were_limp) stiff_s_ = now_s + kStiffenS;
  for (int j = 0; const BoundJoint& joint : joints) {
    const auto [lower_rad, upper_rad] = RangeOfMotionRad(*joint.spec);
    from_rad_[j] = were_limp ? std::clamp(from_rad[j], lower_rad, upper_rad) : from_rad[j];
    duration_s_ =
        std::max(duration_s_, kPeakFactor * std::abs(from_rad_[j++] - joint.spec->rest_rad()) /
                                  kTopSpeedRadPerS);
  }
}

double Ramp::TargetRad(int joint, double rest_rad, double now_s) const {
  return std::lerp(from_rad_[joint], rest_rad, SmoothStep((now_s - start_s_) / duration_s_));
}

double Ramp::Stiffness(double now_s) const {
  return std::clamp(1 - (stiff_s_ - now_s) / kStiffenS, 0.0, 1.0);
}

}  // namespace stride
