// The whole of a robot's program. Replace MyRobot with your driver.
// Usage: my_robot POLICY_FILE
#include <cmath>
#include <iostream>

#include "deploy/controller.h"

// Stands in for hardware: upright, with a little noise in its gyro, and with joints that ease
// toward their targets.
class MyRobot : public stride::Hardware {
 public:
  explicit MyRobot(const stride::v1::PolicyInterface& policy) {
    for (const auto& joint : policy.joints()) names_.push_back(joint.name());
    for (const auto& joint : policy.frozen_joints()) names_.push_back(joint.name());
  }

  std::vector<std::string> JointNames() const override { return names_; }
  bool Read(stride::Readings* readings) override {
    sensors_.angular_velocity_base_rad_s[0] = 0.001 * std::sin(1000 * now_s);
    *readings = {now_s, sensors_};
    return true;
  }
  // A real driver damps the joints itself if `commands.expires_s` passes.
  void Write(const stride::MotorCommands& commands) override {
    for (size_t j = 0; j < names_.size(); ++j)
      sensors_.joint_positions_rad[j] +=
          0.02 * (commands.joints[j].target_rad - sensors_.joint_positions_rad[j]);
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
  // On a real robot, take the time from stride::SteadySeconds() and sleep until the next 2 ms. Arm
  // and Run come from the operator: the first with the robot hanging, and the second once it has
  // been lowered onto its feet.
  for (int tick = 0; tick < 3000 && status.ok(); ++tick) {
    robot.now_s = 0.002 * tick;
    if (tick == 0) status = controller.Arm();
    if (tick == 1500) status = controller.Run();
    controller.SetVelocity({.vx_m_s = 0.3});
    controller.Step(robot.now_s);
  }
  if (!status.ok()) {
    std::cerr << status.message() << "\n";
    return 1;
  }
  std::cout << NameOf(controller.state()) << " after " << controller.counts().local_steps
            << " policy steps\n";
}
