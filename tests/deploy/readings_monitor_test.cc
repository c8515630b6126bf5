#include "tests/deploy/rig.h"

namespace stride {

namespace {

struct Rule {
  Fault fault;
  // By when it must be damped.
  double within_s;
  std::function<void(Rig&)> trip;
  std::string_view joint{};
};

TEST(ReadingsTest, EachRuleDampsUntilTheRobotIsArmedAgain) {
  using enum Fault;
  const std::vector<Rule> rules = {
      {kOperatorStop, 0.002, [](Rig& r) { r.controller.Stop(); }},
      {kTilt, 0.002, [](Rig& r) { r.sensors.world_from_base = Rolled(0.9); }},
      {kStaleSensors, 0.002, [](Rig& r) { r.sensor_age_s = 0.04; }},
      {kStaleSensors, 0.002, [](Rig& r) { r.sensor_age_s = -5; }},
      {kStaleSensors, 0.002, [](Rig& r) { r.readable = false; }},
      {kBadSensors, 0.002, [](Rig& r) { r.sensors.joint_velocities_rad_s[Rig::kArm] = NAN; }},
      {kBadSensors, 0.002, [](Rig& r) { r.sensors.angular_velocity_base_rad_s[1] = INFINITY; }},
      {kBadSensors, 0.002, [](Rig& r) { r.sensors.world_from_base = {0, 0, 0, 0}; }},
      {kMissedDeadline, 0.002, [](Rig& r) { r.now_s += 0.03; }},
      {kMissedDeadline, 0.002, [](Rig& r) { r.now_s -= 1; }},
      {kJointRange, 0.002, [](Rig& r) { r.sensors.joint_positions_rad[Rig::kKnee] = 30; }, "knee"},
      {kJointJump, 0.002, [](Rig& r) { r.sensors.joint_positions_rad[Rig::kHip] = -0.9; }, "hip"},
      {kJointSpeed, 0.002, [](Rig& r) { r.sensors.joint_velocities_rad_s[Rig::kArm] = 100; },
       "arm"},
      {kSpin, 0.002, [](Rig& r) { r.sensors.angular_velocity_base_rad_s[0] = 200; }},
      {kFrozenImu, 0.11, [](Rig& r) { r.imu_frozen = true; }},
      // The gyro lives, and says that an orientation which stays the same cannot be true.
      {kFrozenImu, 0.11, [](Rig& r) { r.sensors.angular_velocity_base_rad_s[0] = 2; }},
      {kStall, 1.01, [](Rig& r) { r.health.torques_nm = JointValues{50}; }, "knee"},
      {kOverload, 0.002, [](Rig& r) { r.health.torques_nm = JointValues{0, -120}; }, "arm"},
      {kMotorFault, 0.002, [](Rig& r) { r.health.fault_codes[Rig::kHip] = 8; }, "hip"},
      {kOverheated, 0.002, [](Rig& r) { r.health.temperatures_c = JointValues{40, 40, 120}; },
       "hip"},
      {kOverheated, 0.002, [](Rig& r) { r.health.temperatures_c = JointValues{NAN}; }, "knee"},
      {kBatteryEmpty, 0.002, [](Rig& r) { r.health.battery_fraction = 0.02; }},
      {kThrashing, 0.1, [](Rig& r) { r.sensors.joint_velocities_rad_s = {15, 0, -20}; }}};
  for (const auto& [fault, within_s, trip, joint] : rules) {
    SCOPED_TRACE(NameOf(fault));
    Rig rig;
    rig.Start();
    trip(rig);
    rig.Run(within_s);
    EXPECT_EQ(rig.controller.fault(), fault);
    EXPECT_EQ(rig.controller.fault_joint(), joint);
    rig.sensors = {};
    rig.health = {};
    rig.sensor_age_s = 0;
    rig.readable = true;
    rig.imu_frozen = false;
    rig.Run(1);
    ExpectDamped(rig);
    rig.Start();
  }
}

TEST(ReadingsTest, AJointOutOfItsRangeDoesNotArmAndIsNeverATarget) {
  Rig rig;
  rig.sensors.joint_positions_rad[Rig::kKnee] = 30;
  ASSERT_TRUE(rig.controller.SetPolicy(SmallPolicy()).ok());
  ASSERT_TRUE(rig.controller.Arm().ok());
  EXPECT_EQ(rig.Run(0.002), State::kPassive);
  EXPECT_EQ(rig.controller.fault(), Fault::kJointRange);
  EXPECT_LE(rig.written.joints[Rig::kKnee].target_rad, 1);
}

TEST(ReadingsTest, AJammedJointIsAStallThoughTheDriverGivesNoTorque) {
  v1::Policy weak = SmallPolicyDescription();
  weak.mutable_interface()->mutable_joints(1)->set_torque_limit_nm(10);
  Rig rig;
  rig.sensors.joint_positions_rad[Rig::kKnee] = -0.9;
  ASSERT_TRUE(rig.controller.SetPolicy(Policy::Create(weak).value()).ok());
  ASSERT_TRUE(rig.controller.Arm().ok());
  EXPECT_EQ(rig.Run(2), State::kDamping);
  EXPECT_EQ(rig.controller.fault(), Fault::kStall);
}

TEST(ReadingsTest, AnEncoderThatStopsWhileItsTargetMovesIsFrozen) {
  Rig rig;
  ASSERT_TRUE(rig.controller.SetPolicy(SmallPolicy()).ok());
  rig.Move(Rig::kKnee, 0.9);
  ASSERT_TRUE(rig.controller.Arm().ok());
  EXPECT_EQ(rig.Run(1), State::kDamping);
  EXPECT_EQ(rig.controller.fault(), Fault::kFrozenJoint);
}

TEST(ReadingsTest, AWarmMotorBringsTheRobotToAStandAndDoesNotDropIt) {
  Rig rig;
  rig.Start();
  for (int i = 0; i < 20; ++i, rig.Run(0.1)) {
    rig.controller.SetVelocity({0.5, 0, 0});
    if (i == 10) rig.health.temperatures_c = JointValues{95};
  }
  EXPECT_EQ(rig.controller.state(), State::kRunning);
  EXPECT_EQ(rig.controller.fault(), Fault::kWarm);
  EXPECT_TRUE(rig.controller.command().IsZero());
}

// As a driver that fills in only what it has.
struct Forgetful final : Hardware {
  std::vector<std::string> JointNames() const override { return {"hip", "knee", "arm"}; }
  bool Read(Readings* readings) override {
    readings->time_s = now_s;
    if (estimates) readings->sensors.linear_velocity_base_m_s = Vector3{};
    return true;
  }
  void Write(const MotorCommands& /*commands*/) override {}

  double now_s = 0;
  bool estimates = true;
};

TEST(ReadingsTest, AnEstimateThatIsNoLongerGivenIsMissed) {
  Forgetful robot;
  Controller controller(&robot);
  ASSERT_TRUE(
      controller.SetPolicy(Policy::Create(SmallPolicyDescription(1, "base_lin_vel")).value()).ok());
  ASSERT_TRUE(controller.Arm().ok());
  controller.Step(0);
  ASSERT_EQ(controller.state(), State::kRamping);
  robot.estimates = false;
  controller.Step(robot.now_s = 0.002);
  EXPECT_EQ(controller.fault(), Fault::kMissingEstimate);
}

}  // namespace

}  // namespace stride
