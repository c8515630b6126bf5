#include <vector>

#include "common/base/random.h"
#include "common/footsteps/planner.h"
#include "common/task/task.h"
#include "gmock/gmock.h"
#include "tests/support.h"

namespace stride {
namespace {

class FootstepsTest : public testing::Test {
 protected:
  absl::StatusOr<FootstepPlan> Check(const std::vector<Footstep>& steps) const {
    return MakePlan({}, steps, stance_, limits_);
  }

  const std::shared_ptr<const CompiledTask> compiled_ = Task("jvrc1-footsteps");
  const v1::Stance stance_ = compiled_->path.interface().stance();
  const v1::StepLimits limits_ = StepLimitsOf(compiled_->bundle.task().commands().footsteps());
};

TEST_F(FootstepsTest, TheFirstStepsSideChoosesItsFootAndAPlanEndsSideBySide) {
  const FootstepPlan right = Check({{{0.3, -0.1, 0}}}).value(),
                     left = Check({{{0.3, 0.1, 0}}}).value();
  ASSERT_EQ(right.size(), 4);
  EXPECT_THAT(right[3].position_m, Pointwise(DoubleNear(1e-9), {0.3, 0.092, 0.0}));
  ASSERT_EQ(left.size(), 5);
  EXPECT_FALSE(left[2].lifts);
  EXPECT_EQ(left[3].position_m[1], 0.1);
  EXPECT_EQ(Check({})->size(), 2);
}

TEST_F(FootstepsTest, AStepOutOfReachIsRefusedByItsNumber) {
  for (const Footstep& second : std::vector<Footstep>{{{0.9, 0.1, 0}},
                                                      {{0, 0.1, 0}},
                                                      {{0.5, -0.1, 0}},
                                                      {{0.3, 0.4, 0}},
                                                      {{0.6, 0.1, 0.2}},
                                                      {{0.35, 0.1, 0.1}},
                                                      {{0.5, 0.1, 0}, 0.5},
                                                      {{NAN, 0.1, 0}}}) {
    EXPECT_THAT(Check({{{0.3, -0.1, 0}}, second}),
                FailsWith("footstep 2", "left foot cannot reach"));
  }
  EXPECT_THAT(Check({{{0.3, -0.1, 0}}, {{0.6, 0.1, 0.1}}}), IsOk());
}

TEST_F(FootstepsTest, AnyRouteReachesItsGoalByLegalStepsClearOfObstacles) {
  Random random(5);
  int found = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const auto point = [&] { return Vector3{random.Within(3), random.Within(3), 0}; };
    const Footstep start{point(), random.Within(3)}, goal{point(), random.Within(3)};
    const Vector3 post_m = point();
    const std::array obstacles{Obstacle{point(), point(), 0.05}, Obstacle{post_m, post_m, 0.3}};
    const auto plan = PlanRoute(start, goal, obstacles, stance_, limits_);
    if (!plan.ok()) {
      EXPECT_THAT(plan, FailsWith("within the body's radius"));
      continue;
    }
    ++found;
    for (size_t i = 2; i < plan->size(); ++i) {
      ASSERT_TRUE(CanTake(StepBetween((*plan)[i - 1], (*plan)[i], i), limits_, 1e-9))
          << trial << " " << i;
      ASSERT_GT(ClearanceM((*plan)[i].position_m, obstacles), 0.2);
    }
    EXPECT_LT(
        Distance(Lerp(plan->back().position_m, plan->end()[-2].position_m, 0.5), goal.position_m),
        0.011);
    EXPECT_NEAR(WrapAngle(plan->back().heading_rad - goal.heading_rad), 0, 1e-9);
  }
  EXPECT_GT(found, 20);
}

TEST_F(FootstepsTest, AGoalThatCannotBeReachedIsRefused) {
  const std::array pen{Obstacle{{2, -1, 0}, {2, 1, 0}}, Obstacle{{2, 1, 0}, {4, 1, 0}},
                       Obstacle{{4, 1, 0}, {4, -1, 0}}, Obstacle{{4, -1, 0}, {2, -1, 0}}};
  EXPECT_THAT(PlanRoute({}, {{3, 0, 0}}, pen, stance_, limits_), FailsWith("no way"));
  EXPECT_THAT(PlanRoute({}, {{3, 0, 0}}, std::span(pen).first(3), stance_, limits_), IsOk());
  EXPECT_THAT(PlanRoute({}, {{3, 0, 1}}, {}, stance_, limits_), FailsWith("level"));
  EXPECT_THAT(PlanRoute({}, {{1e5, 0, 0}}, {}, stance_, limits_), FailsWith("100 m"));
  EXPECT_THAT(PlanRoute({}, {{NAN, 0, 0}}, {}, stance_, limits_), FailsWith("finite"));
}

TEST_F(FootstepsTest, ThePolicySeesFootstepsFromItsOwnPlaceAndHeading) {
  SensorFrame sensors;
  sensors.world_from_base = {1, 0, 0, 1};  // Facing along y.
  sensors.position_world_m = {5, 7, 2 + stance_.height_m()};
  const Command command{
      .footsteps = {Footstep{{5.1, 7.3, 2.1}, kTwoPi / 4 + 0.2, true}, Footstep{{9, 9, 9}}}};
  PolicyRunner runner(compiled_->path, nullptr);
  runner.Decide(sensors, command);
  // They follow the gyro and gravity in the frame, and are scaled by 3.
  EXPECT_THAT(runner.stepper().history(0).subspan(6, 8),
              Pointwise(FloatNear(3e-6), {0.9, -0.3, 0.3, 0.6, 0.0, 0.0, 0.0, 0.0}));
  EXPECT_EQ(compiled_->path.MissingEstimate({}), "position_world_m");
}

TEST(FootstepTaskTest, AnEpisodeMustOutlastItsPlan) {
  EXPECT_THAT(TryTask("jvrc1-footsteps", {"episode.length_s=12"}), FailsWith("takes 15 s"));
}

TEST(PublishedFootstepsTest, HasThePublishedSizes) {
  const auto compiled = Task("jvrc1-published");
  const v1::Task& task = compiled->bundle.task();
  EXPECT_EQ(compiled->path.input_size(), 39);
  EXPECT_EQ(compiled->robot->substeps, 25);
  EXPECT_EQ(ControlSteps(task, task.episode().length_s()), 400);
  EXPECT_EQ(UpdatesFor(task, task.steps()), 20000);
  EXPECT_EQ(BatchSteps(task) / task.ppo().minibatches(), 64);
  EXPECT_NEAR(mj_getTotalmass(compiled->robot->nominal.get()), 62.4, 1e-6);
}

}  // namespace
}  // namespace stride
