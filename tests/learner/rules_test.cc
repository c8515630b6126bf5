// The learner's plain arithmetic: advantages, schedules, curricula and the normaliser.
#include "common/task/task.h"
#include "learner/ppo/advantages.h"
#include "learner/ppo/normalizer.h"
#include "learner/ppo/schedule.h"
#include "learner/run/curriculum.h"
#include "learner/run/gait_watch.h"
#include "learner/run/metrics_log.h"
#include "tests/support.h"

namespace stride {

namespace {

std::vector<float> Advantages(v1::Outcome middle) {
  const std::vector<float> rewards{1, 2, 3}, values{10, 20, 30, 40}, final_values{100};
  const std::vector<int> outcomes{v1::OUTCOME_RUNNING, middle, v1::OUTCOME_RUNNING};
  std::span<const float> timeouts = final_values;
  std::vector<float> advantages(3);
  EstimateAdvantages({rewards, outcomes, values}, 0.5, 0.5, &timeouts, advantages);
  EXPECT_EQ(timeouts.empty(), middle == v1::OUTCOME_TIMED_OUT);
  return advantages;
}

TEST(AdvantagesTest, EachOutcomeEndsTheSumInItsOwnWay) {
  EXPECT_THAT(Advantages(v1::OUTCOME_RUNNING), ElementsAre(-0.1875, -4.75, -7));
  EXPECT_THAT(Advantages(v1::OUTCOME_FELL), ElementsAre(-3.5, -18, -7));
  EXPECT_THAT(Advantages(v1::OUTCOME_TIMED_OUT), ElementsAre(9, 32, -7));
  EXPECT_THAT(Advantages(v1::OUTCOME_DIVERGED), ElementsAre(1, 0, -7));
}

TEST(AdvantagesTest, BalancingEvensOutBandsOfValueAndKeepsTheOrderWithinEach) {
  // Steps alternate between a recovery, with a low value, and calm walking.
  std::vector<float> values, given;
  for (int i = 0; i < 64; ++i) {
    values.push_back(i % 2 == 0 ? 1 : 30);
    given.push_back((i % 2 == 0 ? 20.0F : 0.05F) * std::array{1.0F, -7.0F}[i / 2 % 2]);
  }
  for (const auto& [share, first] : {std::pair{1.0, std::vector{0.2F, 0.2F, -1.4F, -1.4F}},
                                     {0.5, std::vector{2.0F, 0.1F, -14.0F, -0.7F}}}) {
    std::vector<float> advantages = given;
    BalanceAdvantages(values, share, advantages);
    EXPECT_THAT(std::span(advantages).first(4), Pointwise(testing::FloatNear(1e-5), first));
  }
}

TEST(ScheduleTest, TheRateMovesOnlyOutsideTheBandAndWithinBounds) {
  const v1::Adaptation config = Task("x2-published")->bundle.task().ppo().adaptation();
  EXPECT_DOUBLE_EQ(AdaptRate(config, 3e-4, 0.0031, 1), 2e-4);
  EXPECT_DOUBLE_EQ(AdaptRate(config, 3e-4, 0.002, 1), 3e-4);
  EXPECT_DOUBLE_EQ(AdaptRate(config, 3e-4, 0.002, 0.5), 2e-4);
  EXPECT_DOUBLE_EQ(AdaptRate(config, 2e-4, 0.001, 1), 3e-4);
  EXPECT_DOUBLE_EQ(AdaptRate(config, 1e-5, 1, 1), 1e-5);
}

TEST(ScheduleTest, AnnealingFollowsTheTasksLength) {
  const v1::Task task =
      Task("x2-published", {"ppo.anneal={fraction: 0.4, final_factor: 0.2}"})->bundle.task();
  EXPECT_DOUBLE_EQ(AnnealFactor(task, 3000), 1);
  EXPECT_DOUBLE_EQ(AnnealFactor(task, 4000), 0.6);
  EXPECT_DOUBLE_EQ(AnnealFactor(task, 9000), 0.2);
}

class CurriculumTest : public testing::Test {
 protected:
  // Returns the push level after these episodes, which start in batch `start`.
  double Feed(int count, double tracking, double alive, int64_t start = 5,
              int64_t next_planned = 0) {
    std::vector<v1::Segment> segments(1);
    for (int i = 0; i < count; ++i) {
      v1::FinishedEpisode* episode = segments[0].add_episodes();
      episode->set_start_batch(start);
      episode->set_steps(static_cast<int>(1000 * alive));
      episode->set_tracking_sum(1000 * tracking);
    }
    AdvanceCurricula(task_, segments, next_planned, &states_);
    return TaskAt(task_, LevelsOf(states_)).randomization().push().speed_m_s();
  }

  v1::Task task_ = Task("x2-published", {"curricula.push.enabled=true"})->bundle.task();
  CurriculumStates states_ = StartCurricula(task_);
};

TEST_F(CurriculumTest, ClimbsAndFallsByTenthsWithinItsBounds) {
  EXPECT_DOUBLE_EQ(Feed(99, 0.9, 1), 0.2);
  EXPECT_DOUBLE_EQ(Feed(1, 0.9, 1), 0.3);
  EXPECT_DOUBLE_EQ(Feed(100, 0.65, 1), 0.3);
  EXPECT_EQ(UnmetCondition(task_.curricula().at("push"), states_["push"]),
            "tracking 0.65, needs 0.85");
  EXPECT_DOUBLE_EQ(Feed(3000, 0.9, 1), 1.5);
  EXPECT_DOUBLE_EQ(Feed(100, 0.45, 0.45), 1.4);
  EXPECT_DOUBLE_EQ(Feed(3000, 0.3, 1), 0.2);
  EXPECT_EQ(states_["push"].verdicts_size(), 5);
}

TEST_F(CurriculumTest, CountsOnlyEpisodesRunWhollyAtItsLevel) {
  EXPECT_DOUBLE_EQ(Feed(500, 0.9, 1, /*start=*/5, /*next_planned=*/9), 0.3);
  EXPECT_DOUBLE_EQ(Feed(500, 0.9, 1, 8, 20), 0.3);
  EXPECT_DOUBLE_EQ(Feed(100, 0.9, 1, 9, 20), 0.4);
}

TEST(GaitWatchTest, NamesASettledGaitOnceWithTheTermsThatPayMost) {
  const auto said = [](double travel, double lift, int falls) {
    GaitWatch watch(Task("x2-walk")->bundle.task());
    UpdateReport report;
    report.batch_steps = 10000;
    report.reward_terms = {{"a", 1}, {"b", -2}, {"c", 3}};
    report.gait = {10000, 10000 * lift, 900, 900 * travel};
    report.falls = falls;
    std::string all;
    for (int update = 0; update < 200; ++update) all += watch.Add(report);
    return all;
  };
  EXPECT_THAT(
      said(0.02, 0.001, 0),
      testing::MatchesRegex(
          "the robot has settled into standing still: it makes 2% [^:]*: c 3, a 1; [^:]*: b -2"));
  EXPECT_THAT(said(0.1, 0.04, 0), HasSubstr("marching on the spot"));
  EXPECT_THAT(said(0.9, 0.003, 0), HasSubstr("shuffling"));
  EXPECT_EQ(said(0.9, 0.04, 0), "");
  EXPECT_EQ(said(0.02, 0.001, 100), "");
}

TEST(NormalizerTest, CentresScalesMirrorsAndRoundTrips) {
  v1::RunningMoments moments;
  Accumulate(std::vector<float>{10, 7}, &moments);
  Accumulate(std::vector<float>{30, 7}, &moments);
  const Normalizer plain = Normalizer::From(moments, 2, nullptr);
  std::vector<float> out(2);
  plain.Apply(std::vector<float>{40, 8}, out);
  EXPECT_THAT(out, Pointwise(FloatNear(1e-3), {2.0, 20.0}));
  EXPECT_THAT(Normalizer::From(plain.ToMoments(5), 2, nullptr).gain,
              Pointwise(FloatNear(1e-5), plain.gain));
  v1::MirrorMap swap;
  for (const int source : {1, 0}) {
    swap.add_sources(source);
    swap.add_signs(-1);
  }
  EXPECT_THAT(Normalizer::From(moments, 2, &swap).mean, ElementsAre(6.5, -6.5));
}

TEST(CsvTest, TextStaysText) {
  EXPECT_EQ(CsvText("plain"), "plain");
  EXPECT_EQ(CsvText("a,\"b\""), "\"a,\"\"b\"\"\"");
  EXPECT_EQ(CsvText("=1+1"), "\"'=1+1\"");
}

}  // namespace

}  // namespace stride
