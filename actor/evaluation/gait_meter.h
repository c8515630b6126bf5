#ifndef STRIDE_ACTOR_EVALUATION_GAIT_METER_H_
#define STRIDE_ACTOR_EVALUATION_GAIT_METER_H_

#include <array>

#include "actor/env/body_state.h"
#include "stride/v1/evaluation.pb.h"

namespace stride {

// Measures one episode of a test, from the robot's state after each scored control step.
class GaitMeter {
 public:
  GaitMeter(const Command& command, double dt_s, double weight_n)
      : command_(command), dt_s_(dt_s), weight_n_(weight_n) {}

  void Add(const BodyState& state);
  v1::EpisodeMeasures Finish(bool upright) const;

 private:
  void AddSwings(const BodyState& state);

  Command command_;
  double dt_s_, weight_n_;
  v1::EpisodeMeasures measures_;
  // The integral of the velocity in the yaw frame, and of the yaw rate.
  Vector3 travel_m_{};
  double turn_rad_ = 0;
  // The highest that each foot has been in its present swing.
  std::array<double, 2> peak_m_{};
  int last_swing_foot_ = -1;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_EVALUATION_GAIT_METER_H_
