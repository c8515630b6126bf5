#ifndef STRIDE_ACTOR_IDENTIFICATION_LOG_PLAYER_H_
#define STRIDE_ACTOR_IDENTIFICATION_LOG_PLAYER_H_

#include <span>

#include "actor/identification/joint_log.h"
#include "actor/physics/engine.h"

namespace stride {

// What can be found out about a robot's drives.
struct MotorModel {
  enum Quantity { kRotorInertia, kDamping, kFriction, kGain, kOffset, kQuantities };
  // In kg m², N m s / rad and N m; the torque given over the torque asked for; and the true angle
  // less the measured one, in radians.
  using Joint = std::array<double, kQuantities>;

  // As the model has them, with perfect drives.
  static MotorModel Of(const RobotModel& robot);

  std::vector<Joint> joints;
  // From a target being sent to its effect being measured.
  double delay_s = 0;
};

// Plays a log's targets to a batch of robots whose bases move as the log's did. For one thread.
class LogPlayer {
 public:
  // Angles are compared this often, once the start has been forgotten.
  static constexpr double kSampleEveryS = 0.01, kSettleS = 0.5;

  // The robot must have no contacts, and the log must outlive this.
  LogPlayer(std::shared_ptr<const RobotModel> robot, const JointLog& log);

  // The indices of the log's samples that are compared.
  const std::vector<int>& compared() const { return compared_; }
  // For each of at most kLanes models: the angles that it would have logged, [compared][joint].
  // They are not numbers if its simulation diverged.
  std::vector<std::vector<float>> Play(std::span<const MotorModel> models);

 private:
  void Reset(std::span<const MotorModel> models);
  void MoveBase(double time_s);
  void DriveJoints(double time_s, std::span<const MotorModel> models);

  const JointLog& log_;
  const std::unique_ptr<Engine> engine_;
  std::vector<int> compared_;
  // For each sample: the integral of each target up to its time.
  std::vector<std::vector<double>> target_integrals_;
  std::vector<Lanes> gains_, offsets_rad_, added_dampings_;
};

}  // namespace stride

#endif  // STRIDE_ACTOR_IDENTIFICATION_LOG_PLAYER_H_
