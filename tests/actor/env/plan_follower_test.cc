// Drawn plans, the stairs under them, and the measure of how they are walked.
#include "actor/env/commands/plan_follower.h"

#include "actor/env/commands/footstep_modes.h"
#include "actor/evaluation/plan_meter.h"
#include "actor/evaluation/walk_test.h"
#include "actor/model/stairs.h"
#include "actor/physics/mujoco/mujoco_scene.h"
#include "common/task/task.h"
#include "common/task/walk_verdict.h"
#include "gmock/gmock.h"
#include "tests/actor/rig.h"

namespace stride {
namespace {

class PlanFollowerTest : public testing::Test {
 protected:
  FootstepPlan Plan(std::string_view mode, double rise_m = 0.1) {
    return OnTheFloor(
        DrawPlan(mode, {config_, compiled_->path.interface().stance(), rise_m}, random_));
  }

  const std::shared_ptr<const CompiledTask> compiled_ = Task("jvrc1-footsteps");
  const v1::Footsteps& config_ = compiled_->bundle.task().commands().footsteps();
  Random random_{2};
};

TEST_F(PlanFollowerTest, EveryModeDrawsTwentyStepsThatTheRobotLibraryWouldAccept) {
  for (const ModeKind& mode : ModeKinds()) {
    for (int trial = 0; trial < 10; ++trial) {
      const FootstepPlan plan = Plan(mode.name);
      EXPECT_THAT(std::ranges::count(plan, true, &Footstep::lifts),
                  mode.name == "standing" ? testing::AnyOf(0, 0) : testing::AnyOf(20, 21))
          << mode.name;
      for (size_t i = 2; i < plan.size(); ++i)
        ASSERT_TRUE(CanTake(StepBetween(plan[i - 1], plan[i], i), StepLimitsOf(config_), 1e-9))
            << mode.name;
    }
  }
  EXPECT_NEAR(Plan("stairs_up").back().position_m[2], 1.75, 0.051);
  EXPECT_NEAR(Plan("stairs_down").front().position_m[2], 1.75, 0.051);
  EXPECT_LT(Plan("backward").back().position_m[0], -0.9);
  EXPECT_GT(std::abs(Plan("sideways").back().position_m[1]), 1.9);
}

TEST_F(PlanFollowerTest, MujocoFindsATreadUnderTheWholeSoleOfEachFootstep) {
  for (const auto& robot : {compiled_->robot, compiled_->test_robot}) {
    MujocoScene scene(*robot);
    Simulation simulation(robot, v1::ENGINE_MUJOCO, {});
    for (const char* mode : {"stairs_up", "stairs_down", "uneven"}) {
      const FootstepPlan plan = Plan(mode, 0.3);
      for (int next = 0; next < std::ssize(plan); ++next) {
        simulation.LayStairs(0, plan, next);
        scene.SetTreads(simulation.physics().parameters.treads[0]);
        scene.data()->qpos[1] = 50;
        mj_kinematics(scene.model(), scene.data());
        for (int i = 0; i < 8; ++i) {
          const Vector3 sole_m =
              Plus(FootstepAt(plan, next - 2 + i / 2).position_m, {i % 2 == 0 ? 0.1 : -0.1, 0, 0});
          const Vector3 above_m{sole_m[0], sole_m[1], 20}, down{0, 0, -1};
          int geom = 0;
          ASSERT_NEAR(20 - mj_ray(scene.model(), scene.data(), above_m.data(), down.data(), nullptr,
                                  true, -1, &geom, nullptr),
                      sole_m[2], 1e-6)
              << mode << " " << next;
          ASSERT_NEAR(simulation.GroundHeightM(0, above_m), sole_m[2], 1e-6);
        }
      }
    }
  }
}

class StairTest : public testing::TestWithParam<v1::Engine> {};
STRIDE_ON_BOTH_ENGINES(StairTest);

TEST_P(StairTest, AShinCollidesWithAStair) {
  const auto compiled = Task("jvrc1-footsteps");
  Rig rig(compiled->robot, GetParam(), Fixed("friction", 0.6));
  // The riser is 2 cm ahead of the toes, and reaches the knees.
  const double x_m = compiled->path.interface().stance().forward_m();
  rig.simulation.LayStairs(
      0,
      FootstepPlan{
          {{x_m, -0.1, 0}}, {{x_m, 0.1, 0}}, {{x_m + 0.24, -0.1, 0.45}}, {{x_m + 0.24, 0.1, 0.45}}},
      2);
  rig.simulation.Kick(0, {0.5, 0, 0}, {});
  bool touched = false;
  for (int step = 0; step < 20; ++step) {
    const Touches touches = rig.Run(1).touches;
    touched |= touches.penalized.any();
    EXPECT_FALSE(touches.self_collision || touches.body_on_ground);
  }
  EXPECT_TRUE(touched);
}

TEST_F(PlanFollowerTest, WithArrivalTheTargetWaitsForAFootToStayOneSwing) {
  const auto published = Task("jvrc1-published");
  PlanFollower follower(published->bundle.task());
  follower.Begin(Plan("stairs_up"), 0);
  BodyState state;
  state.feet[0].sole_world_m = state.feet[1].sole_world_m = {-1, 0, 0};
  for (int i = 0; i < 100; ++i) follower.Advance(0, state.SolesWorldM());
  state.feet[0].sole_world_m = Plus(follower.plan()[2].position_m, {-0.19, 0, 0});
  for (int i = 0; i < 31; ++i) follower.Advance(0, state.SolesWorldM());
  EXPECT_EQ(follower.next(), 2);
  follower.Advance(0, state.SolesWorldM());
  EXPECT_EQ(follower.next(), 3);
}

TEST_F(PlanFollowerTest, SuccessNeedsEveryFootstepHitAndTheEndReached) {
  const FootstepPlan plan = Plan("forward");
  const auto walk = [&](double miss_m, size_t until) {
    PlanMeter meter("forward", plan, false);
    for (size_t i = 2; i < until; ++i) {
      BodyState state;
      state.feet[FootOf(i - 1)].sole_world_m =
          Plus(FootstepAt(plan, i - 1).position_m, {i == 9 ? miss_m : 0, 0, 0});
      meter.Add(i + 0.5, state);
    }
    return meter.Finish(true);
  };
  EXPECT_TRUE(walk(0.09, 26).success());
  EXPECT_NEAR(walk(0.09, 26).landing_error_sum_m(), 0.09, 1e-9);
  EXPECT_FALSE(walk(0.11, 26).success());
  EXPECT_FALSE(walk(0, 20).success());
}

}  // namespace
}  // namespace stride
