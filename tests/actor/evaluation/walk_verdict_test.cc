#include "common/task/walk_verdict.h"

#include "actor/evaluation/gait_meter.h"
#include "tests/support.h"

namespace stride {

namespace {

// A made-up gait at 0.3 m/s with a 0.6 s cycle, in which each foot swings once.
std::vector<std::string> FailuresOf(double left_m, double right_m, double right_shift,
                                    double command_m_s = 0.3) {
  GaitMeter meter({command_m_s, 0, 0}, 0.02, 400);
  BodyState state;
  state.velocity_yaw_m_s = {0.3, 0, 0};
  for (int i = 0; i < 900; ++i) {
    state.feet[0].clearance_m = left_m * std::sin(kTwoPi * i / 30);
    state.feet[1].clearance_m = right_m * std::sin(kTwoPi * (i / 30.0 + right_shift));
    meter.Add(state);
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
