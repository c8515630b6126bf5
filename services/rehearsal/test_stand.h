#ifndef STRIDE_SERVICES_REHEARSAL_TEST_STAND_H_
#define STRIDE_SERVICES_REHEARSAL_TEST_STAND_H_

#include "deploy/online/policy_client.h"
#include "services/rehearsal/bad_network.h"
#include "services/rehearsal/rehearsal.h"

namespace stride {

// A simulated robot wired to the robot library at its defaults, with an operator, for one episode.
// All that it is given must outlive it.
class TestStand {
 public:
  TestStand(SimulatedRobot* robot, const RehearsalOptions& options, int index,
            FlightRecorder* recorder, RehearsalResult* result);

  // Gives the controller its policy, or with a server waits for a session.
  absl::Status Boot(const std::shared_ptr<const Policy>& policy, const Path& cache);
  // Arms the hanging robot, lowers it, and has it run. False if the controller would not.
  absl::StatusOr<bool> Start();
  // One physics step, in real time if there is a server. False once the robot has fallen or
  // stopped.
  bool TickUpright();
  // Has a running robot stand and hold, and catches it; or lets a fall play out. Then adds to the
  // result.
  void Finish();

  // Adds the last tick to the meter.
  void Measure(GaitMeter* meter);
  bool OnBothFeet() const;
  const SimulatedRobot& robot() const { return robot_; }
  Controller& controller() { return controller_; }

 private:
  bool Tick();
  // Ticks until `done`, or for at most this long. False if it never was.
  bool Await(double most_s, const std::function<bool()>& done);
  void Wait(double duration_s);
  void Fail(std::string_view what);

  const RehearsalOptions& options_;
  RehearsalResult& result_;
  SimulatedRobot& robot_;
  Controller controller_;
  BadNetwork network_;
  std::unique_ptr<PolicyClient> client_;
  const bool first_;
  bool finite_ = true;
  std::pair<State, Fault> last_event_{State::kDamping, Fault::kNone};
  double due_s_ = 0, mishap_s_ = INFINITY;
  std::optional<double> reaction_s_;
  int64_t measured_steps_ = 0;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_REHEARSAL_TEST_STAND_H_
