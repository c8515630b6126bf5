#ifndef STRIDE_ACTOR_EVALUATION_GAIT_METER_H_
#define STRIDE_ACTOR_EVALUATION_GAIT_METER_H_

#include <array>

#include "actor/env/body_state.h"
#include "common/task/command_bands.h"

namespace stride {

// A foot higher than this is off the ground.
inline constexpr double kLiftedM = 0.005;

// Measures the scored time of one episode of a test.
class GaitMeter {
 public:
  // States come every `dt_s`. Only the robot's legs count toward jitter.
  GaitMeter(double dt_s, double weight_n, double rest_height_m, std::span<const JointSpec> driven);

  void Add(const BodyState& state);
  // After each policy step, for the driven joints.
  void AddTargets(const JointValues& targets_rad);
  v1::EpisodeMeasures Finish(bool upright) const;

 private:
  struct Landing {
    Vector3 sole_world_m;
    double time_s;
  };

  void AddSwing(int foot, const FootState& state);

  double dt_s_;
  // Zero outside the legs.
  JointValues leg_kp_{};
  v1::EpisodeMeasures measures_;
  // The integral of the velocity in the yaw frame, and of the yaw rate.
  Vector3 travel_m_{};
  double turn_rad_ = 0;
  // The highest that each foot has been in its present swing.
  std::array<double, 2> peak_m_{};
  std::array<double, 2> down_s_{};
  std::array<std::optional<Landing>, 2> landings_;
  int last_swing_foot_ = -1;
  // The last two, the newer first.
  std::array<JointValues, 2> targets_rad_{};
  int policy_steps_ = 0;
};

// Adds to an episode's measures what it was asked to do.
void SetCommand(const v1::TestSlice& test, const BandCommand& asked, v1::EpisodeMeasures* measures);

}  // namespace stride

#endif  // STRIDE_ACTOR_EVALUATION_GAIT_METER_H_
