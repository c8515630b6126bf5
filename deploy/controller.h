#ifndef STRIDE_DEPLOY_CONTROLLER_H_
#define STRIDE_DEPLOY_CONTROLLER_H_

#include <atomic>
#include <memory>
#include <mutex>

#include "deploy/bound_policy.h"
#include "deploy/log/flight_recorder.h"
#include "deploy/navigator.h"
#include "deploy/safety.h"

namespace stride {

// Runs a policy on a robot, and damps the robot when anything is wrong. One thread calls Step,
// which never allocates, locks or waits. Any other thread may call the rest.
class Controller {
 public:
  struct Counts {
    int64_t local_steps = 0, server_steps = 0, covered_steps = 0;
  };

  // The hardware and the recorder, which may be null, must outlive the controller.
  explicit Controller(Hardware* hardware, ControllerOptions options = {},
                      FlightRecorder* recorder = nullptr);

  // The policy is taken up once the robot is passive. After an error the last good one stays.
  absl::Status SetPolicy(const std::shared_ptr<const Policy>& policy) {
    return SetPolicy(PolicySource::Local(policy));
  }
  absl::Status SetPolicy(PolicySource source);

  // From passive or damping: ramp to the rest pose, then run. If the next step finds that unsafe,
  // the state stays and fault() says why.
  absl::Status Arm();
  // The operator's stop. It wins over an Arm in the same step, and is safe in a signal handler.
  void Stop() { requests_ |= kStop; }
  // From damping to passive.
  void Relax() { requests_ |= kRelax; }
  // Send it again several times a second. One that is not finite is ignored.
  void SetVelocity(const Command& command);

  // For a policy that follows footsteps, in place of SetVelocity.
  Navigator& navigator() { return navigator_; }

  // `now_s` is on any steady clock.
  void Step(double now_s);

  State state() const { return state_; }
  Fault fault() const { return fault_; }
  Counts counts() const { return {local_steps_, server_steps_, covered_steps_}; }

  // For the thread that calls Step: the running policy's checksum, the command it was
  // given, and what was sent to the motors, or in a dry run would have been.
  std::string_view policy_sha256() const;
  // Policy steps begun.
  uint64_t periods() const { return sequence_; }
  const Command& command() const { return command_; }
  const MotorCommands& motor_commands() const { return commands_; }

 private:
  static constexpr int kArm = 1, kStop = 2, kRelax = 4;

  Fault Sense(double now_s);
  void Transition(int requests, Fault found, double now_s);
  void RunPolicy(double now_s);
  void TakeAnswer(bool out_of_time);
  Command HeldVelocity(double now_s) const;
  void Drive(double now_s, bool sensors_usable);
  void Record(double now_s, int64_t policy_step, const SensorFrame& sensors,
              const JointValues& targets_rad);
  void Damp(Fault fault);

  Hardware* const hardware_;
  const ControllerOptions options_;
  FlightRecorder* const recorder_;
  const std::vector<std::string> joint_names_;

  // Orders the other threads among themselves. Step never takes it.
  std::mutex callers_;
  absl::Status armable_ = absl::FailedPreconditionError("there is no policy to arm");
  Mailbox<std::unique_ptr<BoundPolicy>> bound_policies_;
  Mailbox<Command> velocities_;
  Navigator navigator_;
  std::atomic<int> requests_ = 0;
  std::atomic<State> state_ = State::kPassive;
  std::atomic<Fault> fault_ = Fault::kNone;
  std::atomic<int64_t> local_steps_ = 0, server_steps_ = 0, covered_steps_ = 0;

  // Step's own.
  BoundPolicy* bound_ = nullptr;
  Readings readings_;
  MotorCommands commands_;
  // In the hardware's order.
  JointValues targets_rad_{}, ramp_from_rad_{};
  SensorFrame asked_with_;
  Command command_;
  double last_step_s_ = 0, ramp_start_s_ = 0, next_period_s_ = 0, asked_s_ = 0;
  double velocity_received_s_ = -INFINITY;
  uint64_t sequence_ = 0;
  int64_t policy_step_ = 0;
  bool waiting_ = false;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_CONTROLLER_H_
