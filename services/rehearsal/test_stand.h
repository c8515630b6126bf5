#ifndef STRIDE_SERVICES_REHEARSAL_TEST_STAND_H_
#define STRIDE_SERVICES_REHEARSAL_TEST_STAND_H_

#include "services/rehearsal/robot_computer.h"

namespace stride {

// A simulated robot, its computer and their operator, for one episode. All that it is given must
// outlive it.
class TestStand {
 public:
  TestStand(SimulatedRobot* robot, RobotComputer* computer, const RehearsalOptions& options,
            bool first, RehearsalResult* result)
      : options_(options), result_(*result), robot_(*robot), computer_(*computer), first_(first) {}

  // Waits for the computer, and arms the hanging robot.
  absl::Status Arm();
  // Lowers it, and has it run. False if the controller would not.
  bool Start();
  // In place of that, plays the chirp.
  void Excite();
  // One physics step, in real time if the computer needs that. False once the robot has fallen or
  // stopped.
  bool TickUpright();
  // Has a running robot stand and hold, and catches it; or lets a fall play out. Then adds to the
  // result.
  void Finish();

  // Adds the last tick to the meter.
  void Measure(GaitMeter* meter);
  bool OnBothFeet() const;
  const SimulatedRobot& robot() const { return robot_; }
  RobotComputer& computer() { return computer_; }

 private:
  using Request = RobotComputer::Request;

  State state() const { return event_.state; }
  // Makes the request, and ticks until its effect can be seen.
  absl::Status Ask(Request request);
  // Asks again while the robot holds its pose, since it may not be still yet.
  void Insist(Request request);
  bool Tick();
  // Ticks until `done`, or for at most this long. False if it never was.
  bool Await(double most_s, const std::function<bool()>& done);
  void Wait(double duration_s);
  void Fail(std::string_view what);

  const RehearsalOptions& options_;
  RehearsalResult& result_;
  SimulatedRobot& robot_;
  RobotComputer& computer_;
  const bool first_;
  bool finite_ = true, stopped_ = false;
  RobotComputer::Event event_{.state = State::kDamping};
  double due_s_ = 0, mishap_s_ = INFINITY;
  std::optional<double> reaction_s_;
  JointValues measured_targets_rad_{};
};

}  // namespace stride

#endif  // STRIDE_SERVICES_REHEARSAL_TEST_STAND_H_
