#ifndef STRIDE_DEPLOY_CONTROLLER_H_
#define STRIDE_DEPLOY_CONTROLLER_H_

#include <atomic>
#include <mutex>

#include "deploy/bound_policy.h"
#include "deploy/hardware.h"
#include "deploy/held_joints.h"
#include "deploy/log/flight_recorder.h"
#include "deploy/navigator.h"
#include "deploy/ramp.h"
#include "deploy/start_frame.h"
#include "deploy/velocity_input.h"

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

  // The next Arm takes the policy up, and no older one starts to run again. After an error the last
  // good one stays.
  absl::Status SetPolicy(const std::shared_ptr<const Policy>& policy) {
    return SetPolicy(PolicySource::Local(policy));
  }
  absl::Status SetPolicy(PolicySource source);

  // Each of these five requests replaces any that the next step has yet to see. If that step finds
  // Arm or Run unsafe, the request is dropped, the state stays, and fault() says why.
  //
  // From passive, damping or holding: ramp to the rest pose, and hold it.
  absl::Status Arm();
  // From holding, once the robot stands still on its feet: run the policy.
  absl::Status Run();
  // From holding, with the robot hanging: play the chirp that `stride identify` needs.
  void Excite() { Post(Request::kExcite); }
  // From running: come to a stand, and then hold the rest pose. Someone must then hold the robot.
  void Hold() { Post(Request::kHold); }
  // From damping to passive.
  void Relax() { Post(Request::kRelax); }

  // The operator's stop, to damping. It wins over any request in the same step, and is safe in a
  // signal handler.
  void Stop() { requests_ |= kStopBit; }

  // Send it again several times a second. One that is not finite is ignored.
  void SetVelocity(const Command& command);
  // While the policy runs: moves the held joints that its training moved, at a limited rate and
  // within the trained reach. They stay at the last goals until it stops. Goals that are not all
  // finite are ignored.
  void MoveHeldJoints(const HeldGoals& goals);
  // For a policy that follows footsteps, in place of SetVelocity.
  Navigator& navigator() { return navigator_; }

  // `now_s` is on any steady clock.
  void Step(double now_s);

  State state() const { return state_; }
  // Why it last damped, refused a request or came to a stand; and the joint, if it was about one.
  Fault fault() const { return alarm_.load().fault; }
  std::string_view fault_joint() const;
  Counts counts() const { return {local_steps_, server_steps_, covered_steps_}; }

  // For the thread that calls Step: the running policy's checksum, the command it was
  // given, and what was sent to the motors, or in a dry run would have been.
  std::string_view policy_sha256() const;
  // Empty while there is no policy.
  const v1::TrainedRanges& trained() const {
    return bound_ == nullptr ? v1::TrainedRanges::default_instance() : bound_->trained();
  }
  // Policy steps begun.
  uint64_t periods() const { return sequence_; }
  const Command& command() const { return command_; }
  const MotorCommands& motor_commands() const { return commands_; }

 private:
  enum class Request { kNone, kArm, kRun, kHold, kRelax, kExcite };
  static constexpr int kStopBit = 8;

  void Post(Request request);
  Alarm Sense(double now_s);
  void Transition(Request request, Alarm found, double now_s);
  void TryToArm(Alarm found, double now_s);
  Alarm WhyNotToStart(double now_s) const;
  void TryToRun(double now_s);
  void BeginRamp(double now_s, double least_s);
  void RunPolicy(double now_s);
  void TakeAnswer(bool out_of_time);
  void Drive(double now_s, bool joints_are_sound);
  void Record(double now_s, bool changed);
  void Damp(Alarm alarm);

  Hardware* const hardware_;
  const ControllerOptions options_;
  FlightRecorder* const recorder_;
  const std::vector<std::string> joint_names_;
  const Quaternion base_from_imu_;

  // Orders the other threads among themselves. Step never takes it.
  std::mutex callers_;
  absl::Status armable_ = absl::FailedPreconditionError("there is no policy to arm");
  Mailbox<std::unique_ptr<BoundPolicy>> bound_policies_;
  VelocityInput velocity_{options_};
  HeldJoints held_joints_;
  Navigator navigator_;
  // A Request, and kStopBit; and when the last was made, by SteadySeconds.
  std::atomic<int> requests_ = 0;
  std::atomic<double> requested_s_ = 0;
  std::atomic<State> state_ = State::kPassive;
  std::atomic<Alarm> alarm_{};
  static_assert(std::atomic<Alarm>::is_always_lock_free);
  std::atomic<int64_t> local_steps_ = 0, server_steps_ = 0, covered_steps_ = 0;

  // Step's own. Joints are in the hardware's order.
  BoundPolicy* bound_ = nullptr;
  ReadingsMonitor monitor_{options_};
  Ramp ramp_;
  StartFrame start_frame_;
  Readings readings_;
  bool has_readings_ = false;
  // Before their gains are softened, and after.
  MotorCommands asked_, commands_;
  JointValues targets_rad_{};
  Command command_;
  FlightRecorder::PolicyStep policy_step_;
  bool stepped_ = false, waiting_ = false, answered_ = false;
  double last_step_s_ = 0, next_period_s_ = 0, recorded_s_ = 0, stopping_since_s_ = 0,
         exciting_since_s_ = 0;
  uint64_t sequence_ = 0;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_CONTROLLER_H_
