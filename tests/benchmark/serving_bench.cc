// Many robots, each with its own client and no cache, query one server at 50 Hz.
// Usage: serving_bench HOST:PORT POLICY_FILE ROBOTS SECONDS
#include <iostream>
#include <thread>

#include "common/clock.h"
#include "deploy/online/policy_client.h"

namespace stride {

namespace {

// Stands still, in real time.
struct Robot final : Hardware {
  explicit Robot(const v1::PolicyInterface& policy) : interface(policy) {}
  std::vector<std::string> JointNames() const override {
    std::vector<std::string> names;
    for (const auto* group : {&interface.joints(), &interface.frozen_joints()}) {
      for (const v1::PolicyJoint& joint : *group) names.push_back(joint.name());
    }
    return names;
  }
  bool Read(Readings* readings) override {
    readings->time_s = SteadySeconds();
    readings->sensors.angular_velocity_base_rad_s[0] = 1e-3 * std::sin(readings->time_s);
    for (int h = 0; const auto* group : {&interface.joints(), &interface.frozen_joints()}) {
      for (const v1::PolicyJoint& joint : *group)
        readings->sensors.joint_positions_rad[h++] = joint.rest_rad();
    }
    return true;
  }
  void Write(const MotorCommands& /*commands*/) override {}

  const v1::PolicyInterface& interface;
  Controller controller{this, {.ramp_s = 0.5, .max_stall_s = INFINITY}};
  std::unique_ptr<PolicyClient> client;
};

void Run(const std::string& server, const Path& file, int count, double seconds) {
  constexpr double kTickS = 0.002;
  const auto policy = Policy::Load(file).value();
  std::vector<std::unique_ptr<Robot>> robots;
  for (int i = 0; i < count; ++i) {
    Robot& robot = *robots.emplace_back(std::make_unique<Robot>(policy->interface()));
    robot.client =
        PolicyClient::Start({.server = server, .query = true}, &robot.controller).value();
    while (!robot.client->up_to_date()) std::this_thread::sleep_for(Seconds(kTickS));
  }
  const double start_s = SteadySeconds();
  for (int tick = 0; tick * kTickS < seconds + 1; ++tick) {
    // One a tick, as robots that are not synchronised would be.
    if (tick < count) robots[tick]->controller.Arm().IgnoreError();
    if (const int turn = tick - 500; turn >= 0 && turn < count)
      robots[turn]->controller.Run().IgnoreError();
    for (const auto& robot : robots) robot->controller.Step(SteadySeconds());
    std::this_thread::sleep_for(Seconds(start_s + (tick + 1) * kTickS - SteadySeconds()));
  }
  int64_t served = 0;
  std::map<std::string_view, int> faults;
  for (const auto& robot : robots) {
    served += robot->controller.counts().server_steps;
    ++faults[NameOf(robot->controller.fault())];
  }
  std::cout << served << " queries answered in time; robots by fault:";
  for (const auto& [name, robots_with_it] : faults)
    std::cout << " " << name << " " << robots_with_it;
  std::cout << "\n";
}

}  // namespace

}  // namespace stride

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  if (argc != 5) return 2;
  stride::Run(argv[1], argv[2], std::stoi(argv[3]), std::stod(argv[4]));
}
