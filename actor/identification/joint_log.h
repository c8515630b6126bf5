#ifndef STRIDE_ACTOR_IDENTIFICATION_JOINT_LOG_H_
#define STRIDE_ACTOR_IDENTIFICATION_JOINT_LOG_H_

#include <string>
#include <vector>

#include "common/base/geometry.h"

namespace stride {

// A hanging or clamped robot's joints following targets. Joints are the RobotModel's.
struct JointLog {
  struct Sample {
    // The targets and gains hold from `time_s`. The rest was measured at `measured_s`.
    double time_s = 0, measured_s = 0;
    std::vector<double> targets_rad, kp, kd, angles_rad;
    // The base's motion, in its own frame. By default it is upright and fixed.
    Vector3 spin_rad_s{}, specific_force_m_s2{0, 0, 9.81};
  };

  std::string name;
  // Whether each joint was logged. The others are taken to hold their pose.
  std::vector<bool> logged;
  // In the order of time.
  std::vector<Sample> samples;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_IDENTIFICATION_JOINT_LOG_H_
