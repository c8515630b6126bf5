// What moves joints besides the policy: another program's goals, and the chirp.
#include "deploy/chirp.h"
#include "tests/deploy/rig.h"

namespace stride {

namespace {

PolicySource WithMovableArm(bool movable) {
  v1::Policy policy = SmallPolicyDescription();
  policy.mutable_interface()->mutable_frozen_joints(0)->set_movable(movable);
  policy.mutable_trained()->set_held_reach_rad(0.5);
  return PolicySource::Local(Policy::Create(policy).value());
}

HeldGoals AllAt(double angle_rad, double share = 1) {
  HeldGoals goals;
  goals.fill({angle_rad, share});
  return goals;
}

TEST(HeldJointsTest, AnArmMovesAtALimitedRateAndOnlyAsFarAsInTraining) {
  Rig rig;
  rig.Start(WithMovableArm(true));
  const double& target_rad = rig.written.joints[Rig::kArm].target_rad;
  rig.controller.MoveHeldJoints(AllAt(-3));
  rig.Run(0.1);
  EXPECT_NEAR(target_rad, 0.2, 1e-6);
  rig.controller.MoveHeldJoints(AllAt(NAN));
  rig.Run(1);
  EXPECT_NEAR(target_rad, -0.2, 1e-6);
  rig.controller.MoveHeldJoints(AllAt(0.7, 0.5));
  rig.Run(1);
  EXPECT_NEAR(target_rad, 0.5, 1e-6);
  rig.controller.Hold();
  ASSERT_EQ(rig.Run(2), State::kHolding);
  EXPECT_NEAR(target_rad, 0.3, 1e-6);
  rig.controller.MoveHeldJoints(AllAt(0));
  rig.Run(0.1);
  ASSERT_EQ(rig.AskToRun(), State::kRunning);
  rig.Run(0.5);
  EXPECT_NEAR(target_rad, 0.3, 1e-6);
}

TEST(HeldJointsTest, AnArmThatTrainingNeverMovedStays) {
  Rig rig;
  rig.Start(WithMovableArm(false));
  rig.controller.MoveHeldJoints(AllAt(0));
  rig.Run(1);
  EXPECT_NEAR(rig.written.joints[Rig::kArm].target_rad, 0.3, 1e-9);
}

TEST(ChirpTest, ItIsBoundedAndSmoothForAnyJointAndEndsAtRest) {
  Random random(20);
  for (int index = 0; index < 30; ++index) {
    v1::PolicyJoint joint;
    joint.set_min_rad(-random.Unit());
    joint.set_max_rad(random.Unit());
    joint.set_kp(random.Uniform(5, 400));
    joint.set_torque_limit_nm(random.Uniform(2, 100));
    double last_rad = 0, farthest_rad = 0;
    for (int step = 0; step <= 2000; ++step) {
      const double target_rad = ChirpTargetRad(joint, index, 0.01 * step);
      ASSERT_LE(std::abs(target_rad - std::exchange(last_rad, target_rad)), 3 * 0.01);
      ASSERT_TRUE(target_rad >= joint.min_rad() && target_rad <= joint.max_rad());
      farthest_rad = std::max(farthest_rad, std::abs(target_rad));
    }
    EXPECT_TRUE(farthest_rad > 0 && farthest_rad <= 0.2 && last_rad == 0);
    EXPECT_LE(joint.kp() * farthest_rad, joint.torque_limit_nm() / 4 + 1e-9);
  }
}

TEST(ChirpTest, ItPlaysOnlyFromHoldingAndReturnsThere) {
  Rig rig;
  ASSERT_TRUE(rig.controller.SetPolicy(SmallPolicy()).ok());
  rig.controller.Excite();
  EXPECT_EQ(rig.Run(0.1), State::kPassive);
  rig.Raise();
  rig.controller.Excite();
  EXPECT_EQ(rig.Run(19.9), State::kExciting);
  EXPECT_EQ(rig.Run(0.2), State::kHolding);
  rig.controller.Excite();
  rig.Run(3);
  rig.controller.Hold();
  EXPECT_EQ(rig.Run(0.002), State::kRamping);
}

}  // namespace

}  // namespace stride
