#include "deploy/chirp.h"

#include <algorithm>
#include <cmath>

#include "common/base/geometry.h"

namespace stride {

namespace {

constexpr double kLowestHz = 0.3, kHighestHz = 8, kFadeS = 1;
constexpr double kLargestRad = 0.2, kFastestRadPerS = 2.5;
// Of a joint's torque limit, if it could not move; and of the way to the end of its range.
constexpr double kTorqueShare = 0.25, kRangeShare = 0.8;

}  // namespace

double ChirpTargetRad(const v1::PolicyJoint& joint, int index, double time_s) {
  // Joints at different frequencies can be told apart, and do not shake the robot together.
  const double pace = 1 - 0.3 * std::fmod(index * std::numbers::phi, 1);
  const double growth_per_s = std::log(kHighestHz / kLowestHz) / kChirpS;
  const double lowest_rad_s = kTwoPi * kLowestHz * pace,
               frequency_rad_s = lowest_rad_s * std::exp(growth_per_s * time_s);
  const double room_rad =
      std::min(joint.max_rad() - joint.rest_rad(), joint.rest_rad() - joint.min_rad());
  const double amplitude_rad =
      std::min({kLargestRad, kFastestRadPerS / frequency_rad_s, kRangeShare * room_rad,
                kTorqueShare * joint.torque_limit_nm() / joint.kp()});
  const double fade = SmoothStep(std::min(time_s, kChirpS - time_s) / kFadeS);
  return joint.rest_rad() + std::max(amplitude_rad, 0.0) * fade *
                                std::sin(index + (frequency_rad_s - lowest_rad_s) / growth_per_s);
}

}  // namespace stride
