#ifndef STRIDE_ACTOR_ENV_SENSORS_H_
#define STRIDE_ACTOR_ENV_SENSORS_H_

#include <vector>

#include "actor/env/delay_line.h"
#include "actor/env/motors.h"
#include "actor/physics/engine.h"
#include "common/policy/sensor_batch.h"

namespace stride {

// The IMUs and encoders of a batch of robots, with the drawn delay and errors. The robot must
// outlive it.
class Sensors {
 public:
  Sensors(const RobotModel& robot, double longest_delay_s);

  // Draws a lane's sensors, which have always seen this motion.
  void Reset(int lane, const v1::Randomization& ranges, Random random, const Motion& motion);
  // After physics step `substep` of a control step.
  void Record(int substep, const Motion& motion);

  // `exact` gives the estimates from the kinematics, which are not delayed.
  void Read(const SensorBatch& exact, std::span<const Motor> motors, SensorBatch* sensed);
  const Lanes& delay_s() const { return delay_s_; }

  void Transfer(LaneArchive& archive);

 private:
  const RobotModel& robot_;
  DelayLine recent_;
  std::vector<Lanes> delayed_;
  Lanes delay_s_;
  Lanes3 gyro_bias_rad_s_;
  // Half the error in roll and in pitch.
  std::array<Lanes, 2> half_tilt_rad_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_ENV_SENSORS_H_
