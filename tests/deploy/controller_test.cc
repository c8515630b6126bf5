#include <thread>

#include "tests/deploy/rig.h"

namespace stride {

namespace {

using testing::HasSubstr;

TEST(ControllerTest, StartsPassiveRampsFromWhereItIsAndHoldsUntilAskedToRun) {
  Rig rig({.ramp_s = 1});
  EXPECT_FALSE(rig.controller.Arm().ok());
  ASSERT_TRUE(rig.controller.SetPolicy(SmallPolicy()).ok());
  rig.sensors.joint_positions_rad[Rig::kKnee] = 0.8;
  const MotorCommand& knee = rig.written.joints[Rig::kKnee];
  EXPECT_EQ(rig.Run(1), State::kPassive);
  EXPECT_EQ(knee.kp + knee.kd, 0);
  EXPECT_FALSE(rig.controller.Run().ok());
  ASSERT_TRUE(rig.controller.Arm().ok());
  EXPECT_EQ(rig.Run(0.002), State::kRamping);
  EXPECT_DOUBLE_EQ(knee.target_rad, 0.8);
  rig.Run(0.5);
  EXPECT_NEAR(knee.target_rad, 0.5, 1e-6);
  EXPECT_EQ(rig.Run(60), State::kHolding);
  EXPECT_DOUBLE_EQ(knee.target_rad, 0.2);
  rig.Move(Rig::kKnee, 0.25);
  EXPECT_EQ(rig.AskToRun(), State::kRunning);
  EXPECT_DOUBLE_EQ(rig.written.joints[Rig::kArm].target_rad, 0.3);
  EXPECT_EQ(rig.written.joints[Rig::kArm].kp, 30);
  EXPECT_DOUBLE_EQ(rig.written.expires_s, rig.now_s + 0.05);
}

TEST(ControllerTest, ItRunsOnlyAtThePoseUprightAndStill) {
  const std::vector<std::pair<Fault, std::function<void(Rig&)>>> hindrances = {
      {Fault::kNotAtPose, [](Rig& r) { r.Move(Rig::kKnee, 0.9); }},
      {Fault::kTilt, [](Rig& r) { r.sensors.world_from_base = Rolled(0.3); }},
      {Fault::kNotStill, [](Rig& r) { r.sensors.joint_velocities_rad_s[Rig::kHip] = 2; }},
      {Fault::kWarm, [](Rig& r) { r.health.temperatures_c = JointValues{95}; }},
      {Fault::kBatteryLow, [](Rig& r) { r.health.battery_fraction = 0.1; }}};
  for (const auto& [fault, hinder] : hindrances) {
    SCOPED_TRACE(NameOf(fault));
    Rig rig;
    ASSERT_TRUE(rig.controller.SetPolicy(SmallPolicy()).ok());
    rig.Raise();
    hinder(rig);
    EXPECT_EQ(rig.AskToRun(), State::kHolding);
    EXPECT_EQ(rig.controller.fault(), fault);
    EXPECT_EQ(rig.controller.fault_joint(),
              fault == Fault::kNotAtPose || fault == Fault::kWarm ? "knee" : "");
    rig.Move(Rig::kKnee, 0);
    rig.sensors = {};
    rig.health = {};
    EXPECT_EQ(rig.Run(1), State::kHolding) << "a refused request is not kept";
    EXPECT_EQ(rig.AskToRun(), State::kRunning);
  }
}

TEST(ControllerTest, HoldBringsTheCommandToZeroAndThenTheJointsToThePose) {
  Rig rig;
  rig.Start();
  for (int i = 0; i < 10; ++i, rig.Run(0.1)) rig.controller.SetVelocity({0.6, 0, 0});
  rig.controller.Hold();
  rig.controller.SetVelocity({0.6, 0, 0});
  EXPECT_EQ(rig.Run(0.3), State::kStopping);
  EXPECT_NEAR(rig.controller.command().vx_m_s, 0.3, 0.03);
  EXPECT_EQ(rig.Run(0.4), State::kRamping);
  EXPECT_EQ(rig.Run(1), State::kHolding);
  EXPECT_DOUBLE_EQ(rig.written.joints[Rig::kHip].target_rad, 0.1);
  EXPECT_EQ(rig.AskToRun(), State::kRunning);
}

TEST(ControllerTest, JointsAreMatchedByName) {
  Rig rig;
  rig.sensors.joint_positions_rad = {0.5, 0.6, -0.2};
  rig.Start();
  const auto policy = SmallPolicy();
  SensorFrame in_policy_order;
  in_policy_order.joint_positions_rad = {-0.2, 0.5};
  const JointValues expected = policy->Runner().Step(in_policy_order, {});
  EXPECT_EQ(rig.written.joints[Rig::kHip].target_rad, expected[0]);
  EXPECT_EQ(rig.written.joints[Rig::kKnee].target_rad, expected[1]);
  EXPECT_EQ(rig.written.joints[Rig::kKnee].kp, 20);

  v1::Policy other = SmallPolicyDescription();
  other.mutable_interface()->mutable_joints(1)->set_name("elbow");
  EXPECT_THAT(rig.controller.SetPolicy(Policy::Create(other).value()).message(),
              testing::AllOf(HasSubstr("[elbow]"), HasSubstr("[knee]")));
}

TEST(ControllerTest, YawIsNotTilt) {
  Rig rig;
  rig.sensors.world_from_base = {0, 0.1, 0, 1};
  rig.Start();
}

TEST(ControllerTest, ArmingIsRefusedWhenUnsafe) {
  Rig rig;
  v1::Policy walker = SmallPolicyDescription();
  walker.mutable_trained()->set_stands(false);
  ASSERT_TRUE(rig.controller.SetPolicy(Policy::Create(walker).value()).ok());
  EXPECT_THAT(rig.controller.Arm().message(), HasSubstr("not trained to stand"));

  ASSERT_TRUE(
      rig.controller.SetPolicy(Policy::Create(SmallPolicyDescription(1, "base_lin_vel")).value())
          .ok());
  ASSERT_TRUE(rig.controller.Arm().ok());
  EXPECT_EQ(rig.Run(0.2), State::kPassive);
  EXPECT_EQ(rig.controller.fault(), Fault::kMissingEstimate);

  rig.sensors.linear_velocity_base_m_s = Vector3{};
  rig.sensors.world_from_base = Rolled(0.5);
  ASSERT_TRUE(rig.controller.Arm().ok());
  EXPECT_EQ(rig.Run(0.2), State::kPassive);
  EXPECT_EQ(rig.controller.fault(), Fault::kTilt);

  rig.sensors.world_from_base = {};
  rig.controller.Stop();
  ASSERT_TRUE(rig.controller.Arm().ok());
  EXPECT_EQ(rig.Run(0.2), State::kDamping);
}

TEST(ControllerTest, APolicyWithAFailedVerdictOrNoneIsRefusedUnlessAllowed) {
  v1::Policy failed = SmallPolicyDescription(), untested = failed;
  untested.clear_verdict();
  failed.mutable_verdict()->set_passes(false);
  failed.mutable_verdict()->add_failures("it falls");
  for (const auto& [description, cause] :
       {std::pair{failed, "it falls"}, {untested, "stride judge"}}) {
    const auto policy = Policy::Create(description).value();
    Rig rig;
    EXPECT_THAT(rig.controller.SetPolicy(policy).message(),
                testing::AllOf(HasSubstr(cause), HasSubstr("allow_unproven_policy")));
    EXPECT_FALSE(rig.controller.Arm().ok());
    Rig({.allow_unproven_policy = true}).Start(PolicySource::Local(policy));
  }
}

TEST(ControllerTest, VelocityRisesFromZeroIsHeldToTheTrainedRangeAndFades) {
  Rig rig;
  rig.controller.SetVelocity({7, 0, 0.5});
  rig.Start();
  const Command& velocity = rig.controller.command();
  const auto send_for = [&](int tenths, const Command& command) {
    for (int i = 0; i < tenths; ++i, rig.Run(0.1)) rig.controller.SetVelocity(command);
  };
  send_for(2, {7, 0, 0.5});
  EXPECT_NEAR(velocity.vx_m_s, 0.2, 0.025);
  EXPECT_NEAR(velocity.yaw_rate_rad_s, 0.4, 0.05);
  send_for(10, {7, -7, 0.5});
  send_for(3, {NAN, 0, 0});
  EXPECT_THAT((std::array{velocity.vx_m_s, velocity.vy_m_s, velocity.yaw_rate_rad_s}),
              testing::ElementsAre(1, -0.2, 0.5));
  rig.Run(0.6);
  EXPECT_NEAR(velocity.vx_m_s, 0.5, 0.04);
  EXPECT_EQ(rig.Run(0.6), State::kRunning);
  EXPECT_TRUE(velocity.IsZero());
}

TEST(ControllerTest, TargetsAreClampedOnlyIfTheyWereInTrainingAndTorquesAlways) {
  for (const bool clamp : {true, false}) {
    v1::Policy description = SmallPolicyDescription();
    description.mutable_interface()->set_clamp_targets(clamp);
    std::ranges::fill(*description.mutable_network()->mutable_layers(0)->mutable_weights(), 0);
    description.mutable_network()->mutable_layers(0)->set_biases(1, 20);
    Rig rig;
    rig.Start(PolicySource::Local(Policy::Create(description).value()));
    const MotorCommand& knee = rig.written.joints[Rig::kKnee];
    EXPECT_FLOAT_EQ(knee.target_rad, clamp ? 1 : 5.2);
    EXPECT_FLOAT_EQ(knee.kp * knee.target_rad, clamp ? 20 : 50);
  }
}

TEST(ControllerTest, APolicyWithWorldFrameInputsGetsTheSameAtAnyStartingYaw) {
  const auto hip_rad = [](double yaw_rad) {
    Rig rig;
    rig.sensors.world_from_base = {std::cos(yaw_rad / 2), 0, 0, std::sin(yaw_rad / 2)};
    rig.sensors.linear_velocity_base_m_s = {0.5, 0.2, 0};
    rig.Start(PolicySource::Local(
        Policy::Create(SmallPolicyDescription(1, "base_lin_vel_world")).value()));
    return rig.written.joints[Rig::kHip].target_rad;
  };
  EXPECT_NEAR(hip_rad(2.5), hip_rad(0), 1e-6);
}

TEST(ControllerTest, AnImuThatIsMountedOnItsSideReadsAsTheBaseDoes) {
  Rig turned({.ramp_s = 0.1}, nullptr, Rolled(kTwoPi / 4)), level;
  // The IMU's y is the base's z.
  turned.sensors.world_from_base = Rolled(kTwoPi / 4 + 0.1);
  level.sensors.world_from_base = Rolled(0.1);
  turned.sensors.angular_velocity_base_rad_s = {0, 0.2, 0};
  level.sensors.angular_velocity_base_rad_s = {0, 0, 0.2};
  turned.noise_rad_s = level.noise_rad_s = 1e-9;
  turned.Start();
  level.Start();
  EXPECT_NEAR(turned.written.joints[Rig::kHip].target_rad,
              level.written.joints[Rig::kHip].target_rad, 1e-6);
}

// The IMU is upside down on the arm, which turns about y.
PolicySource WithImuOnArm() {
  v1::Policy policy = SmallPolicyDescription(1);
  v1::ImuMounting* imu = policy.mutable_interface()->mutable_imu();
  for (const double part : {0, 1, 0, 0}) imu->add_base_from_imu_wxyz(part);
  imu->add_hinges()->set_joint("arm");
  for (const double part : {0, 1, 0}) imu->mutable_hinges(0)->add_axis(part);
  return PolicySource::Local(Policy::Create(policy).value());
}

TEST(ControllerTest, AnImuBehindAJointReadsAsTheBaseDoes) {
  Rig mounted, level;
  const double rest_rad = SmallPolicy()->interface().frozen_joints(0).rest_rad();
  for (Rig* rig : {&mounted, &level}) {
    rig->sensors.joint_positions_rad[Rig::kArm] = rest_rad + 0.1;
    rig->sensors.joint_velocities_rad_s[Rig::kArm] = 0.2;
    rig->noise_rad_s = 1e-9;
  }
  // The base is level and still, so the IMU feels the arm alone.
  mounted.sensors.world_from_base = {0, std::cos(0.05), 0, -std::sin(0.05)};
  mounted.sensors.angular_velocity_base_rad_s = {0, -0.2, 0};
  mounted.Start(WithImuOnArm());
  level.Start();
  EXPECT_NEAR(mounted.written.joints[Rig::kHip].target_rad,
              level.written.joints[Rig::kHip].target_rad, 1e-6);

  // The arm's motion must not pass for a sign of life.
  mounted.imu_frozen = true;
  for (int step = 0; step < 100; ++step) {
    mounted.sensors.joint_positions_rad[Rig::kArm] += 1e-5;
    mounted.Run(0.002);
  }
  EXPECT_EQ(mounted.controller.fault(), Fault::kFrozenImu);
}

TEST(ControllerTest, ADryRunComputesAndSendsNothing) {
  Rig rig({.ramp_s = 0.1, .dry_run = true});
  rig.Start();
  rig.Run(1);
  EXPECT_EQ(rig.writes, 0);
  EXPECT_EQ(rig.controller.counts().local_steps, 51);
}

TEST(ControllerTest, AWithdrawnPolicyRunsOnButNeverStartsAgain) {
  const std::vector<std::function<void(Rig&)>> pauses = {
      [](Rig& r) { r.controller.Stop(), r.Run(0.002); },
      [](Rig& r) { r.controller.Stop(), r.Run(0.002), r.controller.Relax(); },
      [](Rig& r) {
        r.controller.Hold();
        r.Run(2);
        EXPECT_EQ(r.AskToRun(), State::kHolding);
        EXPECT_EQ(r.controller.fault(), Fault::kPolicyReplaced);
      }};
  for (const auto& pause : pauses) {
    Rig rig;
    rig.Start();
    ASSERT_TRUE(rig.controller.SetPolicy(SmallPolicy(2)).ok());
    rig.controller.Relax();
    EXPECT_EQ(rig.Run(0.1), State::kRunning);
    EXPECT_EQ(rig.controller.policy_sha256(), SmallPolicy(1)->sha256());
    pause(rig);
    rig.Raise();
    EXPECT_EQ(rig.AskToRun(), State::kRunning);
    EXPECT_EQ(rig.controller.policy_sha256(), SmallPolicy(2)->sha256());
  }
}

TEST(ControllerTest, ARequestDoesNotOutliveAStallOrALaterOne) {
  Rig rig;
  ASSERT_TRUE(rig.controller.SetPolicy(SmallPolicy()).ok());
  rig.Run(0.1);
  ASSERT_TRUE(rig.controller.Arm().ok());
  rig.now_s += 600;
  EXPECT_EQ(rig.Run(1), State::kPassive);
  ASSERT_TRUE(rig.controller.Arm().ok());
  rig.controller.Relax();
  EXPECT_EQ(rig.Run(1), State::kPassive);
}

TEST(ControllerTest, StopKeepsTheFirstFaultAndDampsEvenWithNoPolicy) {
  Rig rig, bare;
  rig.Start();
  rig.sensors.world_from_base = Rolled(1);
  rig.Run(0.002);
  for (Rig* each : {&rig, &bare}) {
    each->controller.Stop();
    EXPECT_EQ(each->Run(0.1), State::kDamping);
    EXPECT_GT(each->written.joints[Rig::kKnee].kd, 0);
  }
  EXPECT_EQ(rig.controller.fault(), Fault::kTilt);
}

TEST(ControllerTest, ATimeThatIsNotANumberDampsAndItsCommandExpires) {
  Rig rig;
  rig.Start();
  rig.controller.Step(NAN);
  ExpectDamped(rig);
  EXPECT_LE(rig.written.expires_s, rig.now_s + 0.05);
}

TEST(ControllerTest, OtherThreadsMayCallAtAnyTime) {
  Rig rig({.ramp_s = 0.01});
  const std::array policies{SmallPolicy(1), SmallPolicy(2)};
  const std::jthread other([&](const std::stop_token& stop) {
    for (int i = 0; !stop.stop_requested(); ++i) {
      rig.controller.SetVelocity({0.1 * (i % 2), 0.1 * (i % 2), 0});
      if (i % 16 == 0) rig.controller.Stop();
      if (i % 16 == 1) {
        EXPECT_TRUE(rig.controller.SetPolicy(policies[i / 16 % 2]).ok());
      }
      if (i % 16 == 2) rig.controller.Relax();
      if (i % 16 > 2 && !rig.controller.Run().ok()) rig.controller.Arm().IgnoreError();
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  });
  while (rig.controller.counts().local_steps < 2000) {
    rig.Run(0.002);
    ASSERT_EQ(rig.controller.command().vx_m_s, rig.controller.command().vy_m_s);
  }
}

TEST(ControllerTest, WalkingAndCancellingAPlanAllocatesNothing) {
  Rig rig;
  rig.sensors.position_world_m = {0, 0, 0.8};
  rig.Start(PolicySource::Local(SmallFootstepPolicy()));
  std::vector<Footstep> steps(20);
  for (int i = 0; i < 20; ++i) steps[i].position_m = {0.02 * i, i % 2 == 0 ? -0.12 : 0.12, 0};
  ASSERT_TRUE(rig.controller.navigator().Follow(steps).ok());
  const int64_t before = Allocations();
  rig.Run(1);
  rig.controller.navigator().Cancel();
  EXPECT_EQ(rig.Run(2), State::kRunning);
  EXPECT_FALSE(rig.controller.navigator().busy());
  EXPECT_EQ(Allocations(), before);
}

}  // namespace

}  // namespace stride
