#include <filesystem>
#include <thread>

#include "tests/deploy/rig.h"

namespace {
thread_local int64_t allocations = 0;
}

// NOLINTBEGIN
#ifndef STRIDE_SANITIZED
[[gnu::noinline]] void* operator new(size_t size) {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* pointer) noexcept { std::free(pointer); }
[[gnu::noinline]] void operator delete(void* pointer, size_t) noexcept { std::free(pointer); }
#endif
// NOLINTEND

namespace stride {

namespace {

using testing::HasSubstr;

void ExpectDamped(const Rig& rig) {
  for (const auto& [h, kd] : {std::pair{Rig::kHip, 1}, {Rig::kKnee, 2}, {Rig::kArm, 3}}) {
    EXPECT_EQ(rig.written.joints[h].kp, 0);
    EXPECT_EQ(rig.written.joints[h].kd, kd);
    EXPECT_TRUE(std::isfinite(rig.written.joints[h].target_rad));
  }
}

TEST(ControllerTest, StartsPassiveRampsFromWhereItIsThenRuns) {
  Rig rig({.ramp_s = 1});
  EXPECT_FALSE(rig.controller.Arm().ok());
  ASSERT_TRUE(rig.controller.SetPolicy(SmallPolicy()).ok());
  rig.sensors.joint_positions_rad[Rig::kKnee] = 0.8;
  const MotorCommand& knee = rig.written.joints[Rig::kKnee];
  EXPECT_EQ(rig.Run(1), State::kPassive);
  EXPECT_EQ(knee.kp + knee.kd, 0);
  ASSERT_TRUE(rig.controller.Arm().ok());
  EXPECT_EQ(rig.Run(0.002), State::kRamping);
  EXPECT_DOUBLE_EQ(knee.target_rad, 0.8);
  rig.Run(0.5);
  EXPECT_NEAR(knee.target_rad, 0.5, 1e-6);
  EXPECT_EQ(rig.Run(0.51), State::kRunning);
  EXPECT_DOUBLE_EQ(rig.written.joints[Rig::kArm].target_rad, 0.3);
  EXPECT_EQ(rig.written.joints[Rig::kArm].kp, 30);
  EXPECT_DOUBLE_EQ(rig.written.expires_s, rig.now_s + 0.05);
}

TEST(ControllerTest, JointsAreMatchedByName) {
  Rig rig;
  rig.sensors.joint_positions_rad = {0.5, 0.9, -0.3};
  rig.Start();
  const auto policy = SmallPolicy();
  SensorFrame in_policy_order;
  in_policy_order.joint_positions_rad = {-0.3, 0.5};
  const JointValues expected = policy->Runner().Step(in_policy_order, {});
  EXPECT_EQ(rig.written.joints[Rig::kHip].target_rad, expected[0]);
  EXPECT_EQ(rig.written.joints[Rig::kKnee].target_rad, expected[1]);
  EXPECT_EQ(rig.written.joints[Rig::kKnee].kp, 20);

  v1::Policy other = SmallPolicyDescription();
  other.mutable_interface()->mutable_joints(1)->set_name("elbow");
  EXPECT_THAT(rig.controller.SetPolicy(Policy::Create(other).value()).message(),
              testing::AllOf(HasSubstr("[elbow]"), HasSubstr("[knee]")));
}

TEST(ControllerTest, EachSafetyRuleDampsUntilRearmed) {
  const std::vector<std::pair<Fault, std::function<void(Rig&)>>> rules = {
      {Fault::kOperatorStop, [](Rig& r) { r.controller.Stop(); }},
      {Fault::kTilt, [](Rig& r) { r.sensors.world_from_base = {0.9, 0.436, 0, 0}; }},
      {Fault::kStaleSensors, [](Rig& r) { r.sensor_age_s = 0.04; }},
      {Fault::kStaleSensors, [](Rig& r) { r.sensor_age_s = -5; }},
      {Fault::kStaleSensors, [](Rig& r) { r.readable = false; }},
      {Fault::kBadSensors, [](Rig& r) { r.sensors.joint_velocities_rad_s[Rig::kArm] = NAN; }},
      {Fault::kBadSensors, [](Rig& r) { r.sensors.angular_velocity_base_rad_s[1] = INFINITY; }},
      {Fault::kBadSensors, [](Rig& r) { r.sensors.world_from_base = {0, 0, 0, 0}; }},
      {Fault::kMissedDeadline, [](Rig& r) { r.now_s += 0.03; }},
      {Fault::kMissedDeadline, [](Rig& r) { r.now_s -= 1; }}};
  for (const auto& [fault, trip] : rules) {
    SCOPED_TRACE(NameOf(fault));
    Rig rig;
    rig.Start();
    trip(rig);
    EXPECT_EQ(rig.Run(0.002), State::kDamping);
    EXPECT_EQ(rig.controller.fault(), fault);
    ExpectDamped(rig);
    rig.sensors = {};
    rig.sensor_age_s = 0;
    rig.readable = true;
    EXPECT_EQ(rig.Run(1), State::kDamping);
    ASSERT_TRUE(rig.controller.Arm().ok());
    EXPECT_EQ(rig.Run(0.2), State::kRunning);
  }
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
  rig.controller.Stop();
  ASSERT_TRUE(rig.controller.Arm().ok());
  EXPECT_EQ(rig.Run(0.2), State::kDamping);
}

TEST(ControllerTest, VelocityIsHeldToTheTrainedRangeAndFadesWhenItStopsComing) {
  Rig rig;
  rig.Start();
  rig.controller.SetVelocity({7, -7, 0.5});
  rig.controller.SetVelocity({NAN, 0, 0});
  const Command& velocity = rig.controller.command();
  rig.Run(0.4);
  EXPECT_THAT((std::array{velocity.vx_m_s, velocity.vy_m_s, velocity.yaw_rate_rad_s}),
              testing::ElementsAre(1, -0.2, 0.5));
  rig.Run(0.6);
  EXPECT_NEAR(velocity.vx_m_s, 0.5, 0.03);
  EXPECT_EQ(rig.Run(0.6), State::kRunning);
  EXPECT_TRUE(velocity.IsZero());
}

TEST(ControllerTest, TargetsAndTorquesKeepToTheLimitsWhateverIsSensed) {
  Rig rig;
  rig.Start();
  Random random(4);
  int limited = 0;
  for (int i = 0; i < 2000; ++i) {
    for (int h = 0; h < 3; ++h) {
      rig.sensors.joint_positions_rad[h] = random.Within(3);
      rig.sensors.joint_velocities_rad_s[h] = random.Within(40);
    }
    ASSERT_EQ(rig.Run(0.002), State::kRunning);
    for (int h = 0; h < 3; ++h) {
      const auto [target_rad, kp, kd, limit_nm] = rig.written.joints[h];
      ASSERT_LE(std::abs(target_rad), 1);
      ASSERT_LE(std::abs(kp * (target_rad - rig.sensors.joint_positions_rad[h]) -
                         kd * rig.sensors.joint_velocities_rad_s[h]),
                50 + 1e-9);
      limited += std::abs(target_rad) == 1;
    }
  }
  EXPECT_GT(limited, 100);
}

TEST(ControllerTest, ADryRunComputesAndSendsNothing) {
  Rig rig({.ramp_s = 0.1, .dry_run = true});
  rig.Start();
  rig.Run(1);
  EXPECT_EQ(rig.writes, 0);
  EXPECT_EQ(rig.controller.counts().local_steps, 51);
}

TEST(ControllerTest, ANewPolicyWaitsUntilTheRobotIsPassive) {
  Rig rig;
  rig.Start();
  ASSERT_TRUE(rig.controller.SetPolicy(SmallPolicy(2)).ok());
  rig.controller.Relax();
  EXPECT_EQ(rig.Run(0.1), State::kRunning);
  rig.controller.Stop();
  rig.Run(0.1);
  EXPECT_EQ(rig.controller.policy_sha256(), SmallPolicy(1)->sha256());
  rig.controller.Relax();
  EXPECT_EQ(rig.Run(0.1), State::kPassive);
  EXPECT_EQ(rig.controller.policy_sha256(), SmallPolicy(2)->sha256());
}

TEST(ControllerTest, OtherThreadsMayCallAtAnyTime) {
  Rig rig({.ramp_s = 0.01});
  const std::array policies{SmallPolicy(1), SmallPolicy(2)};
  const std::jthread other([&](const std::stop_token& stop) {
    for (int i = 0; !stop.stop_requested(); ++i, std::this_thread::yield()) {
      rig.controller.SetVelocity({0.1 * (i % 2), 0.1 * (i % 2), 0});
      EXPECT_TRUE(rig.controller.SetPolicy(policies[i % 2]).ok());
      if (i % 4 == 0) rig.controller.Stop();
      if (i % 4 == 1) rig.controller.Relax();
      if (i % 4 == 2) rig.controller.Arm().IgnoreError();
    }
  });
  while (rig.controller.counts().local_steps < 2000) {
    rig.Run(0.002);
    ASSERT_EQ(rig.controller.command().vx_m_s, rig.controller.command().vy_m_s);
  }
}

PolicySource Queried(const std::shared_ptr<QueryLink>& link, bool cached) {
  PolicySource source = PolicySource::Local(SmallPolicy());
  source.link = link;
  if (!cached) source.local = nullptr;
  return source;
}

void Answer(QueryLink& link, uint64_t sequence, float action) {
  link.replies.draft() = {sequence, {action, action}};
  link.replies.Publish();
}

TEST(QueryModeTest, ATimelyReplyIsUsedAndALateOrBadOneCoveredByTheCache) {
  const auto link = std::make_shared<QueryLink>();
  Rig rig, local;
  rig.Start(Queried(link, true));
  local.Start();
  const double& hip_rad = rig.written.joints[Rig::kHip].target_rad;
  rig.Run(0.01);
  EXPECT_EQ(hip_rad, local.written.joints[Rig::kHip].target_rad);

  rig.Run(0.01);
  ASSERT_TRUE(link->queries.Fetch());
  EXPECT_TRUE(link->queries.latest().has_memory);
  Answer(*link, 1, 3);
  rig.Run(0.002);
  EXPECT_EQ(rig.controller.counts().server_steps, 0) << "a late reply is dropped";
  Answer(*link, 2, 2);
  rig.Run(0.002);
  EXPECT_FLOAT_EQ(hip_rad, 0.6);

  rig.Run(0.016);
  ASSERT_TRUE(link->queries.Fetch());
  EXPECT_FALSE(link->queries.latest().has_memory);
  EXPECT_EQ(link->queries.latest().applied_action[0], 2);
  Answer(*link, 3, NAN);
  EXPECT_EQ(rig.Run(0.01), State::kRunning);
  EXPECT_EQ(rig.controller.counts().covered_steps, 2);
}

TEST(QueryModeTest, WithNoCacheALateReplyDamps) {
  Rig rig;
  rig.Start(Queried(std::make_shared<QueryLink>(), false));
  EXPECT_EQ(rig.Run(0.01), State::kDamping);
  EXPECT_EQ(rig.controller.fault(), Fault::kNoAction);
  ExpectDamped(rig);
}

TEST(QueryModeTest, OnlyACacheWithTheSameChecksumMayCover) {
  PolicySource source = Queried(std::make_shared<QueryLink>(), true);
  source.local = SmallPolicy(2);
  EXPECT_THAT(Rig().controller.SetPolicy(source).message(), HasSubstr("checksum"));
}

TEST(ControllerTest, WalkingAndCancellingAPlanAllocatesNothing) {
  Rig rig;
  rig.sensors.position_world_m = {0, 0, 0.8};
  rig.Start(PolicySource::Local(SmallFootstepPolicy()));
  std::vector<Footstep> steps(20);
  for (int i = 0; i < 20; ++i) steps[i].position_m = {0.02 * i, i % 2 == 0 ? -0.12 : 0.12, 0};
  ASSERT_TRUE(rig.controller.navigator().Follow(steps).ok());
  const int64_t before = allocations;
  rig.Run(1);
  rig.controller.navigator().Cancel();
  EXPECT_EQ(rig.Run(2), State::kRunning);
  EXPECT_FALSE(rig.controller.navigator().busy());
  EXPECT_EQ(allocations, before);
}

class FlightTest : public testing::Test {
 protected:
  ~FlightTest() override { std::filesystem::remove(log_); }

  const Path log_ = testing::TempDir() + "flight-" + std::to_string(getpid());
};

TEST_F(FlightTest, AWholeFlightAllocatesNothingAndReplaysExactly) {
  {
    const auto recorder = FlightRecorder::Open(log_).value();
    Rig rig({.ramp_s = 0.1}, recorder.get());
    ASSERT_TRUE(rig.controller.SetPolicy(Queried(std::make_shared<QueryLink>(), true)).ok());
    const int64_t before = allocations;
    for (int flight = 0; flight < 2; ++flight) {
      ASSERT_TRUE(rig.controller.Arm().ok());
      for (int i = 0; i < 500; ++i) {
        rig.sensors.joint_positions_rad[Rig::kKnee] = std::sin(i);
        rig.controller.SetVelocity({0.001 * i, 0, 0});
        rig.Run(0.002);
      }
      rig.controller.Stop();
      rig.Run(0.1);
    }
    EXPECT_EQ(allocations, before);
  }
  EXPECT_FALSE(FlightRecorder::Open(log_).ok());
  const FlightReplayResult replay = ReplayFlight(log_, *SmallPolicy()).value();
  EXPECT_EQ(replay.steps, 90);
  EXPECT_EQ(replay.largest_difference_rad, 0);
  EXPECT_TRUE(replay.same_policy && !replay.cut_short);
  EXPECT_THAT(replay.events, testing::Contains(HasSubstr("damping (operator_stop)")).Times(2));
  EXPECT_GT(ReplayFlight(log_, *SmallPolicy(2))->largest_difference_rad, 0.01);
  std::filesystem::resize_file(log_, std::filesystem::file_size(log_) - 5);
  EXPECT_TRUE(ReplayFlight(log_, *SmallPolicy())->cut_short);
}

}  // namespace

}  // namespace stride
