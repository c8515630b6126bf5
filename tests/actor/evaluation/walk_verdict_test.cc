#include "common/task/walk_verdict.h"

#include "actor/evaluation/gait_analyzer.h"
#include "actor/evaluation/gait_meter.h"
#include "common/task/test_slices.h"
#include "common/task/test_summary.h"
#include "tests/support.h"

namespace stride {
namespace {

using testing::Contains;

v1::TrainedRanges Ranges(const Command& min, const Command& max, bool stands = true) {
  v1::TrainedRanges trained;
  ToProto(min, trained.mutable_min_command());
  ToProto(max, trained.mutable_max_command());
  trained.set_stands(stands);
  return trained;
}

v1::TestSlice TestOf(const v1::TrainedRanges& trained, const v1::Conditions& conditions = {}) {
  return TestSubject{v1::Task::default_instance(), trained}.WalkTest(conditions, 0);
}

// A made-up gait with a cycle of 0.6 s, of a robot that weighs 400 N and is 0.8 m tall.
struct MadeUpGait {
  v1::EpisodeMeasures Measure() const {
    std::vector<JointSpec> joints(2);
    joints[0].role = v1::JOINT_ROLE_KNEE;
    joints[1].role = v1::JOINT_ROLE_ELBOW;
    joints[0].kp = joints[1].kp = 100;
    GaitMeter meter(0.02, 400, 0.8, joints);
    BodyState state;
    state.velocity_yaw_m_s = {speed_m_s, 0, 0};
    state.yaw_rate_world_rad_s = turn_rad_s;
    state.work_j = 1.2;
    for (int i = 0; i < steps; ++i) {
      for (int f = 0; FootState& foot : state.feet) {
        const int tick = (i + f * right_shift) % 30;
        foot.clearance_m = tick < 12 ? lifts_m[f] * std::sin(kTwoPi * (tick + 0.5) / 24) : 0;
        foot.sole_world_m[0] += tick < 12 ? speed_m_s * 0.6 / 12 : 0;
        foot.force_world_n[2] = foot.clearance_m > 0 ? 0 : 300;
        foot.slip_times_force_w =
            foot.force_world_n[2] * (tick == 12 ? landing_slip_m_s : slip_m_s);
        ++f;
      }
      meter.Add(state);
      // A steady ramp is not jitter, and nor is an arm's.
      meter.AddTargets({0.01 * i + shake_rad * (i % 2), 1.0 * (i % 2)});
    }
    v1::EpisodeMeasures measures = meter.Finish(upright);
    v1::Conditions conditions;
    conditions.mutable_vx_m_s()->set_min(command_m_s);
    conditions.mutable_vx_m_s()->set_max(command_m_s);
    conditions.set_yaw_rate_rad_s(turn_rad_s);
    const v1::TestSlice test = TestOf(Ranges({-1, 0, -1}, {1, 0, 1}), conditions);
    SetCommand(test, TestCommand(test, 0), &measures);
    return measures;
  }
  v1::Verdict Verdict() const { return Judge({}, std::vector{Summarize(std::vector{Measure()})}); }

  double command_m_s = 0.3, speed_m_s = 0.3, turn_rad_s = 0;
  std::array<double, 2> lifts_m{0.05, 0.05};
  int right_shift = 15;
  double slip_m_s = 0, landing_slip_m_s = 0, shake_rad = 0;
  int steps = 900;
  bool upright = true;
};

TEST(WalkTestTest, EachMeasureIsThatOfAKnownMotion) {
  const v1::TestSummary summary = MadeUpGait{.command_m_s = -0.4,
                                             .speed_m_s = -0.3,
                                             .turn_rad_s = -0.5,
                                             .slip_m_s = 0.02,
                                             .landing_slip_m_s = 1,
                                             .shake_rad = 0.01}
                                      .Verdict()
                                      .walk_test();
  EXPECT_NEAR(summary.achieved_velocity().vx_m_s(), -0.3, 1e-9);
  EXPECT_NEAR(summary.achieved_velocity().yaw_rate_rad_s(), -0.5, 1e-9);
  EXPECT_NEAR(summary.speed_error_m_s(), 0.1, 1e-9);
  EXPECT_NEAR(summary.step_length_m(), 0.09, 1e-9);
  EXPECT_NEAR(summary.cadence_steps_per_s(), 3.333, 1e-3);
  EXPECT_NEAR(summary.single_support(), 0.8, 1e-9);
  EXPECT_NEAR(summary.clearance_m(), 0.05, 1e-3);
  EXPECT_NEAR(summary.turning_radius_m(), 0.6, 1e-9);
  EXPECT_NEAR(summary.cost_of_transport(), 0.5, 1e-9);
  EXPECT_NEAR(summary.slip_m_s(), 0.02, 1e-9);
  EXPECT_NEAR(summary.jitter_nm(), 2, 1e-9);
  EXPECT_NEAR((MadeUpGait{.lifts_m = {0.05, 0}}.Verdict().walk_test().asymmetry()), 0.25, 1e-9);
  EXPECT_NEAR(MadeUpGait{.right_shift = 0}.Verdict().walk_test().flight_fraction(), 0.4, 1e-9);
}

TEST(WalkTestTest, EachBadGaitIsNamedAndFails) {
  for (const auto& [motion, gait, passes] : std::vector<std::tuple<MadeUpGait, std::string, bool>>{
           {{}, "walking", true},
           {{.command_m_s = 1, .speed_m_s = 0.93}, "walking", true},
           {{.landing_slip_m_s = 1}, "walking", true},
           {{.command_m_s = 0, .speed_m_s = 0, .lifts_m = {}}, "standing", true},
           {{.command_m_s = 0, .speed_m_s = 0}, "marching", false},
           {{.speed_m_s = 0, .lifts_m = {}}, "standing", false},
           {{.command_m_s = 1.3}, "straying", false},
           {{.command_m_s = 0.36}, "straying", false},
           {{.lifts_m = {0.02, 0.02}}, "dragging", false},
           {{.lifts_m = {}}, "dragging", false},
           {{.right_shift = 0}, "hopping", false},
           {{.slip_m_s = 0.1}, "sliding", false},
           {{.shake_rad = 0.1}, "shaking", false},
           {{.upright = false}, "falling", false}}) {
    const v1::Verdict verdict = motion.Verdict();
    EXPECT_EQ(verdict.gait(), gait);
    EXPECT_EQ(verdict.walks(), passes) << gait;
  }
  EXPECT_THAT((MadeUpGait{.lifts_m = {0.05, 0}}.Verdict().failures()),
              Contains(HasSubstr("alternation")));
}

TEST(WalkTestTest, OneBadBandIsNotHiddenByTheOthers) {
  std::vector episodes(30, MadeUpGait().Measure());
  episodes.push_back(
      MadeUpGait{.command_m_s = 0.1, .speed_m_s = 0.1, .lifts_m = {0.01, 0.01}}.Measure());
  const v1::Verdict verdict = Judge({}, std::vector{Summarize(episodes)});
  EXPECT_GT(verdict.walk_test().clearance_m(), 0.04);
  EXPECT_THAT(WorstFailures(verdict), ElementsAre(HasSubstr("slow: ")));
  EXPECT_EQ(verdict.band_gaits().at("forward"), "walking");
}

TEST(WalkTestTest, AMeasureWithNothingBehindItIsAbsent) {
  const v1::TestSummary fallen = MadeUpGait{.steps = 0, .upright = false}.Verdict().walk_test();
  EXPECT_FALSE(fallen.has_speed_error_m_s() || fallen.has_achieved_velocity() ||
               fallen.has_jitter_nm() || fallen.has_single_support() || fallen.has_slip_m_s());
  const v1::TestSummary still =
      MadeUpGait{.speed_m_s = 0.001, .turn_rad_s = 0.5, .lifts_m = {}}.Verdict().walk_test();
  EXPECT_FALSE(still.has_cost_of_transport() || still.has_turning_radius_m() ||
               still.has_clearance_m() || still.has_step_length_m() || still.has_alternation());
}

TEST(WalkTestTest, BandsReachTheEndsOfAnyTrainedRangeAndNeverLeaveIt) {
  Random random(7);
  for (int trial = 0; trial < 300; ++trial) {
    const auto end = [&] { return random.Below(3) == 0 ? 0 : random.Uniform(0.2, 1.5); };
    const Command min{trial % 4 == 0 ? 0.6 : -end(), -end(), -end()},
        max{random.Uniform(0.6, 2), end(), end()};
    v1::TrainedRanges trained = Ranges(min, max, trial % 2 == 0);
    trained.set_deadband_m_s(random.Uniform(0, 0.2));
    const v1::TestSlice test = TestOf(trained);
    double slowest_m_s = INFINITY, fastest_m_s = 0;
    bool stands = false;
    for (int index = 0; index < test.episodes(); ++index) {
      const auto [command, band, mirrored] = TestCommand(test, index);
      v1::EpisodeMeasures measures;
      SetCommand(test, TestCommand(test, index), &measures);
      ASSERT_FALSE(measures.beyond_range()) << band << " of " << trained.ShortDebugString();
      stands |= command.IsZero();
      if (!command.IsZero()) slowest_m_s = std::min(slowest_m_s, command.vx_m_s);
      fastest_m_s = std::max(fastest_m_s, command.vx_m_s);
    }
    EXPECT_EQ(stands, trained.stands());
    EXPECT_DOUBLE_EQ(fastest_m_s, max.vx_m_s);
    EXPECT_TRUE(min.vx_m_s == 0 || slowest_m_s == min.vx_m_s);
  }
}

TEST(WalkTestTest, PowerStanceAndTouchdownAreThoseOfAKnownMotion) {
  const auto task = Task("x2-walk");
  GaitAnalyzer analyzer(*task->test_robot, {0.5, 0, 0}, 4);
  BodyState state;
  state.torques_nm = {10, -20};
  state.exact.joint_velocities_rad_s = {3, 1};
  // Each foot comes down at 0.25 m/s for 0.2 s of every 0.5 s. The base falls 0.1 m/s behind.
  for (int i = 0; i < 3500; ++i) {
    state.position_world_m[0] = 0.4 * 0.002 * i;
    for (int f = 0; FootState& foot : state.feet) {
      const int tick = (i + 125 * f++) % 250;
      foot.clearance_m = std::max(0.0, 0.25 * 0.002 * (99 - tick));
      foot.force_world_n[2] = tick < 100 ? 0 : 300;
    }
    analyzer.Add(state, 400);
  }
  const v1::GaitReport report = analyzer.Finish();
  EXPECT_NEAR(report.mean_power_w(), 50, 1e-9);
  EXPECT_NEAR(report.touchdown_speed_m_s(), 0.25, 1e-9);
  EXPECT_NEAR(report.cycle_s(), 0.5, 1e-9);
  EXPECT_THAT(report.contact_time_s(), ElementsAre(DoubleNear(0.3, 1e-9), DoubleNear(0.3, 1e-9)));
  EXPECT_NEAR(report.trajectory_error_m(), 0.5, 0.005);
}

v1::TestSummary Plans(int landings, bool upright) {
  v1::EpisodeMeasures episode;
  episode.set_upright(upright);
  episode.mutable_plan()->set_mode("forward");
  episode.mutable_plan()->set_landings(landings);
  episode.mutable_plan()->set_landing_error_sum_m(0.3 * landings);
  return Summarize(std::vector{episode});
}

TEST(WalkTestTest, FallingAtOnceRanksBelowMissingFootsteps) {
  EXPECT_TRUE(
      IsBetter(Judge({}, std::vector{Plans(5, false)}), Judge({}, std::vector{Plans(0, false)})));
  EXPECT_FALSE(Plans(0, false).plans().has_landing_error_m());
}

TEST(WalkTestTest, AFootstepTrialFailsWhenItsPlansDoThoughTheRobotStaysUp) {
  v1::Evaluation evaluation;
  (*evaluation.mutable_trials())["stairs"];
  EXPECT_THAT(Judge(evaluation, std::vector{Plans(5, true), Plans(5, true)}).failures(),
              Contains(HasSubstr("trial stairs: the plans' success is 0%")));
}

}  // namespace
}  // namespace stride
