#include "common/task/idle_settings.h"
#include "common/task/task.h"
#include "tests/support.h"

namespace stride {

namespace {

constexpr char kPoints[] =
    "curricula.push={stages: 4, points: [{fraction: 0.1, values: {randomization.push.speed_m_s: 1, "
    "commands.redraw_s: 2}},"
    "{steps: 3e5, values: {randomization.push.speed_m_s: 3}}, {fraction: 0.5}, {fraction: 0.5, "
    "values: {randomization.push.speed_m_s: 5}}, {fraction: 0.9}]}";

v1::Task With(std::vector<std::string> settings) {
  settings.insert(settings.begin(), {"steps=1e6", "curricula=null"});
  return Task("x2-walk", settings)->bundle.task();
}

TEST(ScheduleTest, AKeyFollowsItsPointsAndThenTakesTheTasksOwnValue) {
  const v1::Task task = With({kPoints});
  for (const auto& [steps, push_m_s, redraw_s] :
       std::vector<std::array<double, 3>>{{0, 1, 2},
                                          {1.4e5, 1, 2},
                                          {2e5, 2, 5},
                                          {3e5, 3, 8},
                                          {4e5, 4, 8},
                                          {5e5, 5, 8},
                                          {7e5, 2.75, 8},
                                          {9e5, 0.5, 8},
                                          {1e9, 0.5, 8}}) {
    const v1::Task then = TaskAt(task, LevelsAt(task, steps));
    EXPECT_DOUBLE_EQ(then.randomization().push().speed_m_s(), push_m_s) << steps;
    EXPECT_DOUBLE_EQ(then.commands().redraw_s(), redraw_s) << steps;
  }
}

TEST(ScheduleTest, FractionsStretchWithTheRun) {
  for (const double steps : {1e6, 8e6}) {
    const v1::Task task = With(
        {"curricula.push={from: {randomization.push.speed_m_s: 0.1}, over_fraction: [0.2, 0.6]}",
         absl::StrCat("steps=", steps)});
    EXPECT_DOUBLE_EQ(TaskAt(task, LevelsAt(task, 0.41 * steps)).randomization().push().speed_m_s(),
                     0.3);
  }
}

TEST(ScheduleTest, BadPointsAreRefused) {
  for (const auto& [points, cause] : std::vector<std::pair<std::string, std::string>>{
           {"{steps: 9, values: {commands.redraw_s: 1}}, {steps: 5}", "before the point above it"},
           {"{steps: 0, values: {commands.redraw_s: 1}}", "the last point takes no values"},
           {"{values: {commands.redraw_s: 1}}, {steps: 5}", "one of steps and fraction"},
           {"{steps: 0}, {steps: 5}", "the first point needs values"},
           {"{steps: 0, values: {commands.redraw_s: -1}}, {steps: 5}", "out of range"},
           {"{steps: 0, values: {commands.vx_m_s.min: 0}}, {steps: 5, values: "
            "{commands.vx_m_s.min: 2}}, {steps: 9}",
            "at step 5"}}) {
    EXPECT_THAT(TryTask("x2-walk", {"curricula.own={points: [" + points + "]}"}), FailsWith(cause));
  }
}

TEST(IdleSettingsTest, EachIsNamed) {
  EXPECT_THAT(IdleSettings(With({kPoints})), IsEmpty());
  for (const auto& [setting, cause] : std::vector<std::pair<std::string, std::string>>{
           {"curricula.a={from: {commands.redraw_s: 8}, over_fraction: [0, 1]}",
            "commands.redraw_s never moves"},
           {"curricula.a={from: {commands.redraw_s: 1}, over_steps: [2e6, 3e6]}",
            "begins at step 2000000 of 1000000"},
           {"curricula.a={from: {commands.redraw_s: 1}, over_steps: [0, 3e6]}", "after the run"},
           {"curricula.a={from: {commands.redraw_s: 1}, stages: 100, raise_above: {alive: 0.9}}",
            "need at least 9000000 steps"},
           {"randomization.push.interval_s=20", "push: it never comes"},
           {"commands.deadband_m_s=0.6", "every planar command into zero"},
           {"reward.terms.alive.when=standing", "never commanded"},
           {"reward.terms.own={weight: 1, expr: time, params: {gain: 1}}", "params.gain"}}) {
    EXPECT_THAT(IdleSettings(With({setting})), ElementsAre(HasSubstr(cause)));
  }
}

TEST(IdleSettingsTest, ANetworkThatNoPolicyFileCouldHoldIsRefused) {
  EXPECT_THAT(TryTask("x2-walk", {"networks.actor=[2048, 2048, 2048, 2048, 2048]"}),
              FailsWith("networks.actor", "may have 64"));
  EXPECT_THAT(TryTask("x2-walk", {"networks.actor=[2048, 2048, 2048, 2048]"}), IsOk());
}

}  // namespace

}  // namespace stride
