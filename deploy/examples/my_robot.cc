// The whole of a robot's program. Replace MyRobot with your driver.
// Usage: my_robot POLICY_FILE
#include <iostream>

#include "common/clock.h"
#include "deploy/controller.h"

// Stands in for hardware: upright, with joints that go wherever they are told.
class MyRobot : public stride::Hardware {
 public:
  explicit MyRobot(const stride::v1::PolicyInterface& policy) {
    for (const auto& joint : policy.joints()) names_.push_back(joint.name());
    for (const auto& joint : policy.frozen_joints()) names_.push_back(joint.name());
  }

  std::vector<std::string> JointNames() const override { return names_; }

  bool Read(stride::Readings* readings) override {
    *readings = {now_s, sensors_};
    return true;
  }

  void Write(const stride::MotorCommands& commands) override {
    for (size_t j = 0; j < names_.size(); ++j)
      sensors_.joint_positions_rad[j] = commands.joints[j].target_rad;
  }

  double now_s = 0;

 private:
  std::vector<std::string> names_;
  stride::SensorFrame sensors_;
};

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const auto policy = stride::Policy::Load(argc > 1 ? argv[1] : "robot.policy");
  if (!policy.ok()) {
    std::cerr << policy.status().message() << "\n";
    return 1;
  }
  MyRobot robot((*policy)->interface());
  stride::Controller controller(&robot);
  absl::Status status = controller.SetPolicy(*policy);
  if (status.ok()) status = controller.Arm();
  if (!status.ok()) {
    std::cerr << status.message() << "\n";
    return 1;
  }
  // On a real robot, take the time from stride::SteadySeconds() and sleep until the next 2 ms.
  for (int tick = 0; tick < 2500; ++tick) {
    robot.now_s = 0.002 * tick;
    controller.SetVelocity({.vx_m_s = 0.3});
    controller.Step(robot.now_s);
  }
  std::cout << NameOf(controller.state()) << " after " << controller.counts().local_steps
            << " policy steps\n";
}
