#ifndef STRIDE_SERVICES_REHEARSAL_TEST_STAND_H_
#define STRIDE_SERVICES_REHEARSAL_TEST_STAND_H_

#include <memory>

#include "deploy/online/policy_client.h"
#include "services/rehearsal/bad_network.h"
#include "services/rehearsal/rehearsal.h"
#include "services/rehearsal/simulated_robot.h"

namespace stride {
// A simulated robot wired to the robot library, for one episode. `options`, `recorder` and `result`
// must outlive it.
class TestStand {
 public:
  TestStand(const std::shared_ptr<const RobotModel>& robot, const v1::PolicyInterface& policy,
            const RehearsalOptions& options, int index, const FootstepPlan& plan,
            FlightRecorder* recorder, RehearsalResult* result);

  // Gives the controller its policy, or with a server waits for a session.
  absl::Status Boot(const std::shared_ptr<const Policy>& policy, const Path& cache);
  // Returns once the ramp is over.
  absl::Status Arm(const Command& command);
  // One physics step, in real time if there is a server. False once the robot has fallen or
  // stopped.
  bool TickUpright();
  // Adds the controller's and the network's counts to the result.
  void Tally();

  // Adds the last tick to the meter.
  void Measure(GaitMeter* meter);
  bool OnBothFeet() const;
  const SimulatedRobot& robot() const { return robot_; }
  Controller& controller() { return controller_; }

 private:
  bool Tick();

  const RehearsalOptions& options_;
  RehearsalResult& result_;
  SimulatedRobot robot_;
  Controller controller_;
  BadNetwork network_;
  std::unique_ptr<PolicyClient> client_;
  double due_s_ = 0;
  int64_t measured_steps_ = 0;
};
}  // namespace stride

#endif  // STRIDE_SERVICES_REHEARSAL_TEST_STAND_H_
