#ifndef STRIDE_COMMON_POLICY_POLICY_STEPPER_H_
#define STRIDE_COMMON_POLICY_POLICY_STEPPER_H_

#include <span>
#include <vector>

#include "common/expression/compiler.h"
#include "common/lanes/lane_archive.h"
#include "common/policy/control_path.h"
#include "common/policy/network.h"
#include "common/policy/reference.h"
#include "common/policy/sensor_batch.h"

namespace stride {

// The one path from sensors to joint targets, for a batch of robots. Training, tests, the server
// and the robot library all use it. A control step is MakeFrame, Observe, Infer and Act.
//
// For one thread. Only the constructor and the first Infer allocate. `path` must outlive it.
class PolicyStepper {
 public:
  explicit PolicyStepper(const ControlPath& path);
  PolicyStepper(const PolicyStepper&) = delete;

  // Forgets the history and the last action, and sets the gait clock.
  void Reset(int lane, double phase = 0);
  void SetCommand(int lane, const Command& command);
  // The caller fills these before MakeFrame. The noise is a frame's worth, in physical units.
  SensorBatch& sensors() { return sensors_; }
  const SensorBatch& sensors() const { return sensors_; }
  std::span<Lanes> noise() { return noise_; }

  // The scaled frame of every lane.
  std::span<const Lanes> MakeFrame();
  // Appends that frame to these lanes' history. The first after Reset fills it.
  void Observe(LaneMask lanes);
  // The mean actions of the first `lanes` lanes, [lane][joint]. They last until the next call.
  std::span<const float> Infer(const Network& network, int lanes);
  // Clips and remembers as many lanes' actions, sets their targets and advances their clocks.
  void Act(std::span<const float> actions);

  const Command& command(int lane) const { return commands_[lane]; }
  double phase(int lane) const { return phases_[lane]; }
  // Scaled frames, oldest first.
  std::span<const float> history(int lane) const;
  // For each joint. The actions are the last, clipped.
  std::span<const Lanes> actions() const { return actions_; }
  std::span<const Lanes> targets_rad() const { return targets_rad_; }
  JointValues TargetsOf(int lane) const;

  // Names what a robot can know, with `sensors` for its readings, and defines the inputs.
  void BindSignals(const SensorBatch& sensors, ExpressionCompiler* compiler) const;

  void Transfer(LaneArchive& archive);
  // For a server that takes over a robot's lane. The memory must fit the policy.
  void Save(int lane, v1::ControlMemory* memory) const;
  void Load(int lane, const v1::ControlMemory& memory);
  void SetAction(int lane, std::span<const float> action) { SetLane(actions_, lane, action); }

 private:
  void SetPhase(int lane, double phase);
  std::span<float> History(int lane);

  const ControlPath& path_;
  SensorBatch sensors_;
  ReferenceBatch reference_;
  std::array<Command, kLanes> commands_;
  // In double precision, so that the clock keeps its rate for hours.
  std::array<double, kLanes> phases_{}, phase_steps_{};
  // The same as rows.
  Lanes phase_;
  Lanes3 velocity_command_;
  std::array<Lanes3, 2> footsteps_m_;
  std::array<Lanes, 2> footstep_headings_rad_, footstep_lifts_;
  std::vector<Lanes> noise_, frame_, actions_, targets_rad_;
  // [lane][history][frame]
  std::vector<float> history_;
  LaneMask started_ = 0;
  BatchProgram make_frame_;
  Network::Scratch scratch_;
};

}  // namespace stride

#endif  // STRIDE_COMMON_POLICY_POLICY_STEPPER_H_
