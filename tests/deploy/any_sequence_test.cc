// Any order of requests, policies, clock jumps and bad readings. STRIDE_STEPS sets its length.
#include <cstdlib>
#include <map>

#include "tests/deploy/rig.h"

namespace stride {

namespace {

class AnySequenceTest : public testing::Test {
 protected:
  enum class Request { kNone, kArm, kRun, kHold, kRelax };

  AnySequenceTest() {
    for (int i = 0; i < 5; ++i) {
      v1::Policy description = SmallPolicyDescription(i);
      description.mutable_interface()->mutable_joints(1)->set_rest_rad(0.2 * i - 0.3);
      description.mutable_trained()->set_stands(i != 3);
      description.mutable_verdict()->set_passes(i != 4);
      policies_.push_back(Policy::Create(description).value());
    }
  }

  bool OneIn(int count) { return random_.Below(count) == 0; }

  void Operate() {
    Controller& controller = rig_.controller;
    if (OneIn(1500)) {
      const auto& policy = policies_[random_.Below(5)];
      if (controller.SetPolicy(policy).ok()) newest_ = policy.get();
    }
    if (OneIn(2000)) controller.Stop(), stopped_ = true;
    if (OneIn(150) && controller.Arm().ok()) request_ = Request::kArm;
    if (OneIn(100) && controller.Run().ok()) request_ = Request::kRun;
    if (OneIn(1500)) controller.Hold(), request_ = Request::kHold;
    if (OneIn(500)) controller.Relax(), request_ = Request::kRelax;
    if (OneIn(30))
      controller.SetVelocity(
          {OneIn(10) ? NAN : random_.Within(9), random_.Within(9), random_.Within(9)});
  }

  // Joints follow their targets. Returns whether it spoilt a reading.
  bool Sense() {
    for (int h = 0; h < 3; ++h) {
      const MotorCommand& command = rig_.written.joints[h];
      const double goal_rad =
          command.kp > 0 ? command.target_rad : 0.9 * std::sin(0.3 * h + rig_.now_s);
      angles_rad_[h] +=
          std::clamp(0.05 * (goal_rad - angles_rad_[h]), -0.02, 0.02) + random_.Within(1e-5);
    }
    rig_.sensors = {};
    rig_.sensors.joint_positions_rad = angles_rad_;
    rig_.health = {};
    rig_.readable = true;
    if (!OneIn(2500)) return false;
    const double absurd = std::array<double, 4>{NAN, -INFINITY, 300, -1e30}[random_.Below(4)];
    const std::array<double*, 4> values{&rig_.sensors.joint_positions_rad[random_.Below(3)],
                                        &rig_.sensors.joint_velocities_rad_s[random_.Below(3)],
                                        &rig_.sensors.angular_velocity_base_rad_s[0],
                                        &rig_.sensors.world_from_base.x};
    const int which = random_.Below(6);
    if (which < 4) *values[which] = absurd;
    rig_.readable = which != 4;
    rig_.health.fault_codes[1] = which == 5;
    return true;
  }

  void ExpectInRange(bool good_readings) const {
    ASSERT_LE(rig_.written.expires_s, std::max(rig_.now_s, last_s_) + 0.0501);
    for (int h = 0; h < 3; ++h) {
      const auto [target_rad, kp, kd, limit_nm] = rig_.written.joints[h];
      ASSERT_TRUE(std::abs(target_rad) <= 1 && kp >= 0 && kp <= 30 && kd >= 0 && kd <= 3 &&
                  limit_nm <= 50);
      ASSERT_TRUE(!good_readings || std::abs(kp * (target_rad - angles_rad_[h])) <= 50);
      ASSERT_TRUE(IsStiff(rig_.controller.state()) || kp == 0);
    }
    const Command& command = rig_.controller.command();
    ASSERT_TRUE(command.vx_m_s >= -0.5 && command.vx_m_s <= 1 && std::abs(command.vy_m_s) <= 0.2 &&
                std::abs(command.yaw_rate_rad_s) <= 1);
  }

  void ExpectNoJump(State before, const MotorCommands& earlier,
                    const Command& command_before) const {
    const State state = rig_.controller.state();
    for (int h = 0; h < 3 && IsStiff(state) && !RunsPolicy(state); ++h) {
      const MotorCommand& now = rig_.written.joints[h];
      ASSERT_NEAR(now.target_rad, IsStiff(before) ? earlier.joints[h].target_rad : angles_rad_[h],
                  0.0041);
      ASSERT_LE(now.kp - earlier.joints[h].kp, 0.25);
    }
    if (!RunsPolicy(state)) return;
    ASSERT_NEAR(rig_.controller.command().vx_m_s, RunsPolicy(before) ? command_before.vx_m_s : 0,
                0.0201);
  }

  void ExpectAskedFor(State before, bool trouble) const {
    const State state = rig_.controller.state();
    ASSERT_TRUE(!stopped_ || state == State::kDamping);
    ASSERT_TRUE(!trouble || !IsStiff(state));
    ASSERT_TRUE(IsStiff(before) || !IsStiff(state) ||
                (state == State::kRamping && request_ == Request::kArm));
    ASSERT_TRUE(before == State::kPassive || state != State::kPassive ||
                request_ == Request::kRelax);
    if (RunsPolicy(before) || !RunsPolicy(state)) return;
    ASSERT_TRUE(before == State::kHolding && request_ == Request::kRun);
    ASSERT_EQ(rig_.controller.policy_sha256(), newest_->sha256());
    ASSERT_TRUE(newest_->description().trained().stands() &&
                newest_->description().verdict().passes());
  }

  Rig rig_;
  Random random_{16};
  std::vector<std::shared_ptr<const Policy>> policies_;
  const Policy* newest_ = nullptr;
  JointValues angles_rad_{};
  // Since the last step.
  Request request_ = Request::kNone;
  bool stopped_ = false;
  double last_s_ = 0;
};

TEST_F(AnySequenceTest, NoCommandIsOutOfRangeNoneJumpsAndNothingRunsUnasked) {
  const char* length = std::getenv("STRIDE_STEPS");
  std::map<State, int> visits;
  rig_.Run(0.002);
  for (int step = 0, steps = length == nullptr ? 100000 : std::stoi(length);
       step < steps && !HasFailure(); ++step) {
    SCOPED_TRACE(step);
    request_ = Request::kNone;
    stopped_ = false;
    Operate();
    const bool spoilt = Sense(), jumps = OneIn(4000), no_time = OneIn(8000);
    last_s_ = rig_.now_s;
    if (!no_time)
      rig_.now_s += jumps ? std::array{-50.0, -0.01, 0.03, 600.0}[random_.Below(4)] : 0.002;
    const State before = rig_.controller.state();
    const MotorCommands earlier = rig_.written;
    const Command command = rig_.controller.command();
    rig_.controller.Step(no_time ? NAN : rig_.now_s);
    ExpectInRange(!spoilt);
    ExpectNoJump(before, earlier, command);
    ExpectAskedFor(before, spoilt || jumps || no_time);
    ++visits[rig_.controller.state()];
  }
  EXPECT_THAT(visits, testing::AllOf(testing::SizeIs(6),
                                     testing::Each(testing::Pair(testing::_, testing::Gt(500)))));
}

}  // namespace

}  // namespace stride
