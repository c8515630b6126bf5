#include "actor/evaluation/gait_meter.h"
#include "actor/worker.h"
#include "common/base/numbers.h"
#include "common/task/walk_verdict.h"
#include "tests/support.h"

namespace stride {

namespace {

v1::WorkResult Collect(Worker& worker, const Network& network, int first, const auto& states) {
  v1::WorkItem item;
  item.mutable_rollout()->set_first_environment(first);
  for (const std::string& state : states) item.mutable_rollout()->add_states(state);
  v1::WorkResult result;
  worker.Do(item, network, &result);
  return result;
}

std::vector<std::string> Fresh(int count) { return std::vector<std::string>(count); }

TEST(RolloutTest, EveryShippedTaskGivesTheSameOnAnyWorkerInAnyGrouping) {
  for (const auto& file : std::filesystem::directory_iterator(Configs() / "tasks")) {
    const auto compiled = Task(file.path(), {"rollout.steps=60"});
    const Network network = NetworkFor(*compiled, RandomWeights(*compiled, 0.1)).value();
    Worker used(compiled);
    const v1::Segment first = Collect(used, network, 0, Fresh(3)).segment();
    const v1::Segment together = Collect(used, network, 0, first.next_states()).segment();
    ASSERT_EQ(together.next_states_size(), 3) << file.path();
    EXPECT_EQ(together.divergence(), "") << file.path();
    for (int i = 0; i < 3; ++i) {
      Worker fresh(compiled);
      const v1::Segment alone =
          Collect(fresh, network, i, std::vector{first.next_states(i)}).segment();
      EXPECT_TRUE(alone.next_states(0) == together.next_states(i)) << file.path();
      EXPECT_THAT(alone.rewards(), testing::ElementsAreArray(Row(View(together.rewards()), i, 60)));
    }
  }
}

TEST(RolloutTest, TheSeedChangesTheProbe) {
  EXPECT_EQ(ProbeSha256(Task("x2-walk")).value(), ProbeSha256(Task("x2-walk")).value());
  EXPECT_NE(ProbeSha256(Task("x2-walk")).value(), ProbeSha256(Task("x2-walk", {"seed=2"})).value());
}

TEST(RolloutTest, ADivergedEnvironmentIsMarkedAndStartsAgain) {
  const auto compiled = Task("x2-walk");
  const Network network = NetworkFor(*compiled, RandomWeights(*compiled, 0.01)).value();
  Worker worker(compiled);
  for (const double speed : {1e12, 5e3, static_cast<double>(NAN)}) {
    v1::Segment before = Collect(worker, network, 0, Fresh(2)).segment();
    v1::EnvironmentState state;
    ASSERT_TRUE(state.ParseFromString(before.next_states(1)));
    state.mutable_simulation()->mutable_motion()->set_qvel(7, speed);
    before.set_next_states(1, state.SerializeAsString());
    const v1::Segment segment = Collect(worker, network, 0, before.next_states()).segment();
    const int index = segment.outcomes_size() / 2;
    EXPECT_EQ(std::ranges::count(segment.outcomes(), v1::OUTCOME_DIVERGED), 1);
    EXPECT_EQ(segment.outcomes(index), v1::OUTCOME_DIVERGED);
    EXPECT_EQ(segment.rewards(index), 0);
    EXPECT_THAT(segment.divergence(), HasSubstr("environment 1"));
    EXPECT_TRUE(AllSane(segment.frames()) && AllSane(segment.critic_frames()) &&
                AllSane(segment.reward_sums()));
  }
}

TEST(RolloutTest, AStateOfAnotherTaskIsAnErrorNotACrash) {
  const auto compiled = Task("x2-walk"), other = Task("x2-published");
  Worker worker(compiled), other_worker(other);
  const auto foreign =
      Collect(other_worker, NetworkFor(*other, RandomWeights(*other, 0.1)).value(), 0, Fresh(1));
  EXPECT_THAT(Collect(worker, NetworkFor(*compiled, RandomWeights(*compiled, 0.1)).value(), 0,
                      foreign.segment().next_states())
                  .error(),
              HasSubstr("does not fit"));
}

// An environment that floats far above the ground, so that only disturbances move it sideways.
class Floating {
 public:
  explicit Floating(std::vector<std::string> settings) {
    settings.insert(settings.begin(), {"episode.start_height_m=10", "randomization=null",
                                       "randomization.friction=1"});
    environment.emplace(Task("x2-published", settings));
    environment->Start(0, 0, &state);
    environment->Reset(0, &state);
  }
  const BodyState& Run(int steps) {
    std::vector<double> sums(21);
    for (int i = 0; i < steps; ++i) environment->Step(std::vector<float>(12), sums, &state);
    return environment->simulation().truth();
  }

  std::optional<Environment> environment;
  v1::EnvironmentState state;
};

TEST(EnvironmentTest, PushesAndKicksComeOnTimeAndWithinTheirLevel) {
  for (const std::string kind : {"push", "kick"}) {
    Floating robot({"randomization." + kind + "={interval_s: 0.2, speed_m_s: 0.5}"});
    EXPECT_LT(PlanarNorm(robot.Run(10).velocity_base_m_s), 1e-6);
    EXPECT_THAT(PlanarNorm(robot.Run(1).velocity_base_m_s),
                AllOf(testing::Gt(0.02), testing::Lt(0.71)));
  }
}

TEST(EnvironmentTest, ACurriculumLevelSetsThePush) {
  const auto speed_m_s = [](int stage) {
    Floating robot(
        {"randomization.push={interval_s: 0.2, speed_m_s: 1.5}", "curricula.push.enabled=true"});
    v1::Levels levels;
    (*levels.mutable_stages())["push"] = stage;
    robot.environment->SetLevels(levels);
    return PlanarNorm(robot.Run(11).velocity_base_m_s);
  };
  EXPECT_NEAR(speed_m_s(13) / speed_m_s(0), 7.5, 1e-3);
}

TEST(EnvironmentTest, NoiseReachesThePolicyButNotTheCritic) {
  Floating noisy({}), clean({"observation.noise_level=0"});
  double largest = 0;
  for (int i = 0; i < 40; ++i) {
    noisy.Run(1);
    largest = std::max<double>(largest, std::abs(noisy.state.memory().history(14 * 47)));
    EXPECT_NEAR(noisy.state.critic_frame(3), 0, 1e-6);
  }
  EXPECT_THAT(largest, AllOf(testing::Gt(0.1), testing::Le(0.125)));
  EXPECT_EQ(clean.state.memory().history(0), 0);
}

TEST(EnvironmentTest, CommandsKeepToTheirRangesAndAreRedrawn) {
  Floating robot({"commands={vx_m_s: [-0.1, 0.5], redraw_s: 0.02, stand_probability: 0.3}"});
  int zeros = 0;
  for (int i = 0; i < 60; ++i) {
    robot.Run(1);
    const double vx_m_s = robot.state.command().vx_m_s();
    zeros += vx_m_s == 0;
    EXPECT_TRUE(vx_m_s == 0 || (std::abs(vx_m_s) >= 0.05 && vx_m_s >= -0.1 && vx_m_s <= 0.5));
  }
  EXPECT_NEAR(zeros, 25, 12);
}

TEST(EnvironmentTest, SlowCommandsLieJustOutsideTheDeadband) {
  Floating robot({"commands={redraw_s: 0.02, slow_probability: 1}"});
  for (int i = 0; i < 30; ++i) {
    robot.Run(1);
    EXPECT_NEAR(robot.state.command().vx_m_s(), 0.075, 0.025);
  }
}

TEST(EnvironmentTest, HeadingModeSteersTheShortWay) {
  Floating robot({"commands.heading.enabled=true"});
  for (const auto& [heading_rad, rate_rad_s] :
       {std::pair{0.4, 0.2}, {3.0, 1.0}, {kTwoPi - 1, -0.5}}) {
    robot.state.set_heading_rad(heading_rad);
    robot.Run(1);
    EXPECT_NEAR(robot.state.command().yaw_rate_rad_s(), rate_rad_s, 1e-4);
  }
}

// A made-up gait at 0.3 m/s with a 0.6 s cycle, in which each foot swings once.
std::vector<std::string> FailuresOf(double left_m, double right_m, double right_shift,
                                    double command_m_s = 0.3) {
  GaitMeter meter({command_m_s, 0, 0}, 0.02, 400);
  BodyState truth;
  truth.velocity_yaw_m_s = {0.3, 0, 0};
  for (int i = 0; i < 900; ++i) {
    truth.feet[0].clearance_m = left_m * std::sin(kTwoPi * i / 30);
    truth.feet[1].clearance_m = right_m * std::sin(kTwoPi * (i / 30.0 + right_shift));
    meter.Add(truth);
  }
  return WalkFailures(Summarize(std::vector{meter.Finish(true)}));
}

TEST(WalkTestTest, OnlyAlternatingStepsAtTheRightSpeedAreWalking) {
  using testing::Contains;
  EXPECT_THAT(FailuresOf(0.05, 0.05, 0.5), IsEmpty());
  EXPECT_THAT(FailuresOf(0.05, 0.05, 0), Contains(HasSubstr("single_support")));
  EXPECT_THAT(FailuresOf(0.05, 0, 0.5), Contains(HasSubstr("alternation")));
  EXPECT_THAT(FailuresOf(0.02, 0.02, 0.5), ElementsAre(HasSubstr("clearance")));
  EXPECT_THAT(FailuresOf(0.05, 0.05, 0.5, 0.36), ElementsAre(HasSubstr("speed_error")));
}

TEST(WalkTestTest, FallingAtOnceRanksBelowMissingFootsteps) {
  const auto judge = [](int landings) {
    v1::EpisodeMeasures episode;
    episode.mutable_plan()->set_mode("forward");
    episode.mutable_plan()->set_landings(landings);
    episode.mutable_plan()->set_landing_error_sum_m(0.3 * landings);
    return Judge({}, std::vector{Summarize(std::vector{episode})});
  };
  EXPECT_TRUE(IsBetter(judge(5), judge(0)));
  EXPECT_FALSE(judge(0).walk_test().plans().has_landing_error_m());
}

}  // namespace

}  // namespace stride
