#ifndef STRIDE_SERVICES_REHEARSAL_ROBOT_COMPUTER_H_
#define STRIDE_SERVICES_REHEARSAL_ROBOT_COMPUTER_H_

#include "deploy/controller.h"
#include "services/rehearsal/rehearsal.h"

namespace stride {

// What runs the simulated robot in a rehearsal, as its operator meets it.
class RobotComputer {
 public:
  enum class Request { kArm, kRun, kExcite, kHold, kStop };

  virtual ~RobotComputer() = default;

  // Whether it has come up, and an error if it never will.
  virtual absl::StatusOr<bool> IsReady() = 0;
  // Whether the simulation must keep to the wall clock.
  virtual bool real_time() const = 0;
  // The longest that a request takes to show in `event`.
  virtual double response_s() const { return 0; }

  virtual absl::Status Ask(Request request) = 0;
  virtual void SetVelocity(const Command& command) = 0;
  // Before each physics step.
  virtual void Step(double now_s, Mishap mishap) = 0;

  struct Event {
    bool operator==(const Event&) const = default;

    State state = State::kPassive;
    Fault fault = Fault::kNone;
    std::string joint{};
  };
  virtual Event event() const = 0;
  // Null if it cannot follow footsteps.
  virtual Navigator* navigator() { return nullptr; }

  // Ends it, and adds its own figures to the result.
  virtual void Finish(RehearsalResult* result) = 0;
};

// The robot library in this process, at its defaults. All that it is given must outlive it.
absl::StatusOr<std::unique_ptr<RobotComputer>> StartLibrary(
    SimulatedRobot* robot, const std::shared_ptr<const Policy>& policy,
    const RehearsalOptions& options, int index, const Path& cache, FlightRecorder* recorder);

// The program stride-drive, in a network namespace of its own, with a scripted remote. `cache`
// holds the policy.
absl::StatusOr<std::unique_ptr<RobotComputer>> StartDriver(SimulatedRobot* robot,
                                                           const Policy& policy,
                                                           const RehearsalOptions& options,
                                                           const Path& cache);

}  // namespace stride

#endif  // STRIDE_SERVICES_REHEARSAL_ROBOT_COMPUTER_H_
