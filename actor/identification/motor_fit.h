#ifndef STRIDE_ACTOR_IDENTIFICATION_MOTOR_FIT_H_
#define STRIDE_ACTOR_IDENTIFICATION_MOTOR_FIT_H_

#include <functional>

#include "actor/identification/log_player.h"
#include "common/base/status.h"

namespace stride {

// Calls `work` for each index below `count`, on any threads.
using ForEach = std::function<void(size_t count, const std::function<void(size_t)>& work)>;

struct MotorFit {
  // Whether the logs fix this value to a tenth of it, or an offset to 0.01 rad, at three standard
  // deviations.
  bool Determines(int joint, int quantity) const;
  // The same, to 2 ms.
  bool DeterminesDelay() const;

  // The best values, and their standard deviations.
  MotorModel values, deviations;
};

// Least squares on the logged angles, by Levenberg and Marquardt's method, with one robot of the
// batched engine for each derivative. The links' masses and inertias are taken as the model's.
absl::StatusOr<MotorFit> FitMotors(const std::shared_ptr<const RobotModel>& robot,
                                   std::span<const JointLog> logs, const ForEach& for_each);

// For each joint, the root mean square of the played angles less the logged ones.
std::vector<double> AngleErrorsRad(const JointLog& log, const std::vector<int>& compared,
                                   const std::vector<float>& played_rad);

}  // namespace stride

#endif  // STRIDE_ACTOR_IDENTIFICATION_MOTOR_FIT_H_
