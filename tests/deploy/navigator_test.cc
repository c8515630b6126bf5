#include <set>
#include <vector>

#include "gmock/gmock.h"
#include "tests/deploy/rig.h"

namespace stride {
namespace {

using testing::HasSubstr;

// A robot that stands 2 m along x, and whose base goes wherever its footsteps are.
class NavigatorTest : public testing::Test {
 protected:
  NavigatorTest() { rig_.sensors.position_world_m = {2, 0, 0.8}; }
  void Start() { rig_.Start(PolicySource::Local(SmallFootstepPolicy())); }

  // The x of each footstep that the policy is asked for, in order.
  std::vector<double> Walk(double duration_s) {
    std::vector<double> asked_m;
    for (int tick = 0; tick < duration_s / 0.002; ++tick) {
      rig_.Run(0.002);
      const Footstep& step = rig_.controller.command().footsteps[0];
      if (!step.lifts || step.position_m == last_m_) continue;
      last_m_ = step.position_m;
      rig_.sensors.position_world_m = {last_m_[0], 0, 0.8};
      asked_m.push_back(last_m_[0]);
    }
    return asked_m;
  }

  Rig rig_;
  Navigator& navigator_ = rig_.controller.navigator();
  const std::vector<Footstep> steps_{
      {{2.25, -0.1, 0}}, {{2.5, 0.1, 0}}, {{2.75, -0.1, 0}}, {{3, 0.1, 0}}, {{3.25, -0.1, 0}}};
  Vector3 last_m_{};
};

TEST_F(NavigatorTest, WalksAPlanFromAnyPhaseWithTheRightFootInTheFirstHalf) {
  for (const double wait_s : {0.1, 0.4}) {
    rig_.controller.Stop();
    rig_.sensors.position_world_m = {2, 0, 0.8};
    rig_.Run(0.1);
    Start();
    const double start_s = rig_.now_s;
    rig_.Run(wait_s);
    ASSERT_TRUE(navigator_.Follow(steps_).ok());
    EXPECT_THAT(navigator_.Follow(steps_).status().message(), HasSubstr("on a plan"));
    while (!rig_.controller.command().footsteps[0].lifts) rig_.Run(0.002);
    EXPECT_NEAR(std::remainder(rig_.now_s - start_s, 0.5), 0, 0.021);
    EXPECT_THAT(Walk(3), testing::ElementsAre(2.25, 2.5, 2.75, 3, 3.25, 3.25));
    EXPECT_FALSE(navigator_.busy());
  }
}

TEST_F(NavigatorTest, WhatCannotBeWalkedIsRefusedBeforeTheRobotMoves) {
  EXPECT_THAT(navigator_.Follow(steps_).status().message(), HasSubstr("not running"));
  Start();
  std::vector<Footstep> steps = steps_;
  steps[4].position_m[0] = 4;
  EXPECT_THAT(navigator_.Follow(steps).status().message(), HasSubstr("footstep 5"));
  EXPECT_FALSE(navigator_.WalkTo({{4, 0, 0}}, std::array{Obstacle{{4, 0, 0}, {4, 0, 0}, 1}}).ok());
  EXPECT_THAT(Walk(2), testing::IsEmpty());
  ASSERT_TRUE(navigator_.WalkTo({{4, 0, 0}}).ok());
  EXPECT_NEAR(Walk(5).back(), 4, 1e-9);
}

TEST_F(NavigatorTest, CancellingTakesTheStepsAlreadySeenAndClosesTheFeet) {
  Start();
  ASSERT_TRUE(navigator_.Follow(steps_).ok());
  EXPECT_THAT(Walk(0.6), testing::ElementsAre(2.25));
  navigator_.Cancel();
  EXPECT_THAT(Walk(3), testing::ElementsAre(2.5, 2.5));
}

TEST_F(NavigatorTest, APlanIsDroppedIfTheRobotIsMovedOrStopped) {
  Start();
  ASSERT_TRUE(navigator_.Follow(steps_).ok());
  rig_.sensors.position_world_m = {1.8, 0, 0.8};
  EXPECT_THAT(Walk(2), testing::IsEmpty());

  ASSERT_TRUE(navigator_.WalkTo({{4, 0, 0}}).ok());
  Walk(1);
  rig_.controller.Stop();
  rig_.Run(0.1);
  Start();
  EXPECT_THAT(Walk(2), testing::IsEmpty());
  EXPECT_FALSE(navigator_.busy());
}

TEST_F(NavigatorTest, APositionThatJumpsOrIsLostDamps) {
  for (const auto& [position_m, fault] :
       {std::pair{std::optional(Vector3{-3, 0, 0.8}), Fault::kOffPlan},
        {std::nullopt, Fault::kMissingEstimate},
        {Vector3{NAN, 0, 0}, Fault::kBadSensors}}) {
    rig_.sensors.position_world_m = {2, 0, 0.8};
    Start();
    ASSERT_TRUE(navigator_.Follow(steps_).ok());
    Walk(0.8);
    rig_.sensors.position_world_m = position_m;
    EXPECT_EQ(rig_.Run(0.03), State::kDamping);
    EXPECT_EQ(rig_.controller.fault(), fault);
  }
}

}  // namespace
}  // namespace stride
