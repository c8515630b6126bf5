#ifndef STRIDE_SERVICES_REHEARSAL_SIMULATED_ROBOT_H_
#define STRIDE_SERVICES_REHEARSAL_SIMULATED_ROBOT_H_

#include <string>
#include <vector>

#include "actor/evaluation/gait_meter.h"
#include "actor/evaluation/hoist.h"
#include "actor/evaluation/walk_test.h"
#include "common/policy/imu_mounting.h"
#include "deploy/drive/stand_in.h"

namespace stride {

// The robot of one test episode, hanging from a hoist, and its driver, over MuJoCo. Joints that the
// model has welded are reported at their pose, and it holds by itself those that the policy does
// not know. Its motors give their full rated torque, so the policy's limits are the library's to
// keep.
class SimulatedRobot final : public Hardware {
 public:
  // The test gives friction, payload, pushes, and the delay from Write to the motors. The ground
  // is made for `plan`, which may be empty.
  SimulatedRobot(const CompiledTask& compiled, const std::shared_ptr<const RobotModel>& robot,
                 const v1::TestSlice& test, int index, FootstepPlan plan, bool shuffle_joints);

  std::vector<std::string> JointNames() const override { return names_; }
  bool Read(Readings* readings) override;
  void Write(const MotorCommands& commands) override;

  // One physics step. `footstep` is the plan's in hand. False if the simulation diverged.
  bool Advance(int footstep);

  Hoist& hoist() { return *hoist_; }
  // Until the robot's weight is on its feet.
  void Lower();
  // The test's pushes come from now on, or no more.
  void SetPushed(bool pushed) { pushed_since_ = pushed ? std::optional(ticks_) : std::nullopt; }
  void Suffer(Mishap mishap);

  double now_s() const { return static_cast<double>(ticks_) * tick_s_; }
  double tick_s() const { return tick_s_; }
  const BodyState& state() const { return state_; }
  bool HasFallen() const;
  bool IsLimp() const { return limp_; }
  // The largest torque of any joint so far, over the policy's limit for it.
  double peak_torque_share() const { return peak_torque_share_; }
  // The last that were written, in the model's order.
  const JointValues& targets_rad() const { return newest_.drives.targets_rad; }
  int driven() const { return simulation_.robot().driven; }
  GaitMeter NewMeter() const;

 private:
  struct Written {
    DriveCommand drives;
    double expires_s = 0;
  };
  // One of the driver's joints, and its place in the model's order.
  struct DriverJoint {
    size_t index;
    double rest_rad, torque_limit_nm;
  };

  void ListJoints(const v1::PolicyInterface& policy, bool shuffle);
  void Disturb();

  const v1::Task rules_;
  Simulation simulation_;
  Disturbances disturbances_;
  const Shoves shoves_;
  LaneRandom random_;
  std::optional<Hoist> hoist_;
  const FootstepPlan plan_;
  int laid_for_ = 0;
  const double tick_s_;
  int64_t ticks_ = 0;
  std::optional<int64_t> pushed_since_;
  std::vector<std::string> names_;
  ImuMounting imu_;
  std::vector<DriverJoint> joints_;
  BodyState state_;
  Vector3 specific_force_m_s2_{};
  Mishap mishap_ = Mishap::kNone;
  // As they were when the mishap came.
  Readings frozen_;
  Written newest_;
  // On their way to the motors. The newest is at ticks_ modulo the size.
  std::vector<Written> written_;
  bool limp_ = true;
  double peak_torque_share_ = 0;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_REHEARSAL_SIMULATED_ROBOT_H_
