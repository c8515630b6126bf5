// A made-up robot and policy that need nothing but the robot library.
#ifndef STRIDE_TESTS_DEPLOY_RIG_H_
#define STRIDE_TESTS_DEPLOY_RIG_H_

#include <gmock/gmock.h>

#include "common/base/numbers.h"
#include "common/base/random.h"
#include "deploy/controller.h"

namespace stride {

// Joints hip and knee with different gains, and a frozen arm.
inline v1::Policy SmallPolicyDescription(uint64_t seed = 1,
                                         const std::string& first_input = "base_ang_vel") {
  v1::Policy policy;
  v1::PolicyInterface* interface = policy.mutable_interface();
  for (int i = 1; const char* name : {"hip", "knee", "arm"}) {
    v1::PolicyJoint* joint = i < 3 ? interface->add_joints() : interface->add_frozen_joints();
    joint->set_name(name);
    joint->set_rest_rad(0.1 * i);
    joint->set_kp(10 * i);
    joint->set_kd(i++);
    joint->set_min_rad(-1);
    joint->set_max_rad(1);
    joint->set_torque_limit_nm(50);
  }
  for (const std::string& name :
       std::vector<std::string>{first_input, "projected_gravity", "command", "joint_pos",
                                "joint_vel", "actions", "gait_phase"}) {
    v1::PolicyInput* input = interface->add_inputs();
    input->set_name(name);
    std::ranges::fill(
        Sized(input->mutable_scales(), FindByName(InputKinds(), name)->layout.Size(2)), 1);
  }
  interface->set_history(3);
  interface->set_control_dt_s(0.02);
  interface->set_action_scale_rad(0.25);
  interface->set_action_clip(100);
  interface->set_clamp_targets(true);
  interface->set_period_base_s(0.5);
  interface->set_period_decay_m_s(1);
  v1::Network* network = policy.mutable_network();
  std::ranges::fill(Sized(network->mutable_input_mean(), 17), 0);
  std::ranges::fill(Sized(network->mutable_input_gain(), 17), 1);
  std::ranges::fill(Sized(network->mutable_action_std(), 2), 1);
  v1::Layer* layer = network->add_layers();
  Random random(seed);
  for (float& weight : Sized(layer->mutable_weights(), 51 * 2)) weight = random.Within(0.2);
  std::ranges::fill(Sized(layer->mutable_biases(), 2), 0);
  ToProto({-0.5, -0.2, -1}, policy.mutable_trained()->mutable_min_command());
  ToProto({1, 0.2, 1}, policy.mutable_trained()->mutable_max_command());
  policy.mutable_trained()->set_stands(true);
  policy.mutable_trained()->set_max_actuation_delay_ms(10);
  policy.mutable_verdict()->set_passes(true);
  return policy;
}

inline std::shared_ptr<const Policy> SmallPolicy(uint64_t seed = 1) {
  return Policy::Create(SmallPolicyDescription(seed)).value();
}

// It sees nothing but its footsteps and the clock, whose period is 0.5 s.
inline std::shared_ptr<const Policy> SmallFootstepPolicy() {
  v1::Policy policy = SmallPolicyDescription(1, "footsteps");
  v1::PolicyInterface* interface = policy.mutable_interface();
  interface->mutable_inputs()->DeleteSubrange(1, 5);
  interface->mutable_stance()->set_half_width_m(0.1);
  interface->mutable_stance()->set_height_m(0.8);
  policy.mutable_network()->mutable_input_mean()->Truncate(10);
  policy.mutable_network()->mutable_input_gain()->Truncate(10);
  policy.mutable_network()->mutable_layers(0)->mutable_weights()->Truncate(30 * 2);
  v1::StepLimits* limits = policy.mutable_trained()->mutable_steps();
  limits->set_max_forward_m(0.3);
  limits->set_min_width_m(0.15);
  limits->set_max_width_m(0.3);
  limits->set_max_turn_rad(0.3);
  return Policy::Create(policy).value();
}

// Lists its joints in another order than the policy.
class Rig final : public Hardware {
 public:
  static constexpr int kKnee = 0, kArm = 1, kHip = 2;

  explicit Rig(const ControllerOptions& options = {.ramp_s = 0.1},
               FlightRecorder* recorder = nullptr, const Quaternion& mounting = {})
      : base_from_imu(mounting), controller(this, options, recorder) {}

  std::vector<std::string> JointNames() const override { return {"knee", "arm", "hip"}; }
  Quaternion BaseFromImu() const override { return base_from_imu; }
  bool Read(Readings* readings) override {
    *readings = health;
    readings->time_s = now_s - sensor_age_s;
    readings->sensors = sensors;
    if (!imu_frozen) noise_rad_s = -noise_rad_s;
    readings->sensors.angular_velocity_base_rad_s[2] += noise_rad_s;
    return readable;
  }
  void Write(const MotorCommands& commands) override {
    written = commands;
    ++writes;
  }

  State Run(double duration_s) {
    for (int i = 0; i < std::lround(duration_s / 0.002); ++i) controller.Step(now_s += 0.002);
    return controller.state();
  }
  // Arms, and waits until the robot may run.
  void Raise() {
    ASSERT_TRUE(controller.Arm().ok());
    for (int i = 0; i < 2000 && Run(0.002) == State::kRamping; ++i) {
    }
    ASSERT_EQ(Run(0.3), State::kHolding) << NameOf(controller.fault());
  }
  // Up to and including the first policy step.
  State AskToRun() {
    EXPECT_TRUE(controller.Run().ok());
    return Run(0.002);
  }
  void Start(PolicySource source = PolicySource::Local(SmallPolicy())) {
    ASSERT_TRUE(controller.SetPolicy(std::move(source)).ok());
    Raise();
    ASSERT_EQ(AskToRun(), State::kRunning) << NameOf(controller.fault());
  }
  // Moves a joint there at 5 rad/s, with the controller stepping.
  void Move(int joint, double to_rad) {
    for (double& angle_rad = sensors.joint_positions_rad[joint]; angle_rad != to_rad; Run(0.002))
      angle_rad = std::clamp(to_rad, angle_rad - 0.01, angle_rad + 0.01);
  }

  const Quaternion base_from_imu;
  double now_s = 100, sensor_age_s = 0, noise_rad_s = 1e-30;
  bool readable = true, imu_frozen = false;
  SensorFrame sensors;
  // All but its time and sensors.
  Readings health;
  MotorCommands written;
  int writes = 0;
  Controller controller;
};

inline void ExpectDamped(const Rig& rig) {
  EXPECT_EQ(rig.controller.state(), State::kDamping);
  for (const auto& [h, kd] : {std::pair{Rig::kHip, 1}, {Rig::kKnee, 2}, {Rig::kArm, 3}}) {
    EXPECT_EQ(rig.written.joints[h].kp, 0);
    EXPECT_EQ(rig.written.joints[h].kd, kd);
    EXPECT_LE(std::abs(rig.written.joints[h].target_rad), 1);
  }
}

inline PolicySource Queried(const std::shared_ptr<QueryLink>& link, bool cached) {
  PolicySource source = PolicySource::Local(SmallPolicy());
  source.link = link;
  if (!cached) source.local = nullptr;
  return source;
}

// By this thread so far, except under a sanitizer.
int64_t Allocations();

inline Quaternion Rolled(double angle_rad) {
  return {std::cos(angle_rad / 2), std::sin(angle_rad / 2), 0, 0};
}

}  // namespace stride

#endif  // STRIDE_TESTS_DEPLOY_RIG_H_
