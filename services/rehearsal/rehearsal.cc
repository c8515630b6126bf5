#include "services/rehearsal/rehearsal.h"

#include "actor/evaluation/gait_meter.h"
#include "actor/evaluation/plan_meter.h"
#include "actor/evaluation/walk_test.h"
#include "services/rehearsal/test_stand.h"

namespace stride {

namespace {

// Standing is keeping both feet down, and the base this close to one place, for the last second.
constexpr double kStandingS = 1, kStandingM = 0.03;

// Stands, hands the plan or goal to the navigator, and goes on until the robot stands again.
absl::Status FollowPlan(const RehearsalOptions& options, const RequestedPlan& requested,
                        const std::string& mode, double period_s, bool upright, TestStand* stand,
                        RehearsalResult* result) {
  const SimulatedRobot& robot = stand->robot();
  const BodyState& state = robot.state();
  for (const double end_s = robot.now_s() + period_s; upright && robot.now_s() < end_s;)
    upright = stand->TickUpright();
  std::vector<Footstep> steps;
  std::ranges::copy_if(requested.plan, std::back_inserter(steps), &Footstep::lifts);
  Navigator& navigator = *stand->computer().navigator();
  FootstepPlan plan = requested.plan;
  if (upright) {
    ABSL_ASSIGN_OR_RETURN(plan, requested.goal
                                    ? navigator.WalkTo(*requested.goal, requested.obstacles)
                                    : navigator.Follow(steps));
  }
  GaitMeter gait = robot.NewMeter();
  PlanMeter meter(mode, std::move(plan), /*either_foot=*/false);
  const double cancel_s = robot.now_s() + options.stop_commands_at_s.value_or(INFINITY);
  double step_began_s = 0;
  for (int footstep = -1; upright && navigator.busy();) {
    if (robot.now_s() >= cancel_s) navigator.Cancel();
    upright = stand->TickUpright();
    if (std::exchange(footstep, navigator.footstep()) != navigator.footstep())
      step_began_s = robot.now_s();
    stand->Measure(&gait);
    meter.Add(footstep + std::min(0.99, 2 * (robot.now_s() - step_began_s) / period_s), state);
  }
  result->stands &= upright && stand->OnBothFeet();
  *result->episodes.emplace_back(gait.Finish(upright)).mutable_plan() = meter.Finish(upright);
  return absl::OkStatus();
}

void FollowCommand(const RehearsalOptions& options, const Command& command, bool upright,
                   TestStand* stand, RehearsalResult* result) {
  const SimulatedRobot& robot = stand->robot();
  const double start_s = robot.now_s();
  const BodyState& state = robot.state();
  GaitMeter meter = robot.NewMeter();
  std::optional<Vector3> stood_at_m;
  while (upright && robot.now_s() - start_s < options.length_s) {
    const double time_s = robot.now_s() - start_s;
    const bool commanded = time_s < options.stop_commands_at_s.value_or(INFINITY);
    if (commanded) stand->computer().SetVelocity(command);
    upright = stand->TickUpright();
    if (commanded && time_s >= kUnscoredS) stand->Measure(&meter);
    if (time_s > options.length_s - kStandingS) {
      if (!stood_at_m) stood_at_m = state.position_world_m;
      result->stands &=
          PlanarDistance(state.position_world_m, *stood_at_m) < kStandingM && stand->OnBothFeet();
    }
  }
  result->stands &= upright;
  result->episodes.push_back(meter.Finish(upright));
}

}  // namespace

absl::StatusOr<RehearsalResult> Rehearse(const std::shared_ptr<const Policy>& policy,
                                         const Subject& subject, const RehearsalOptions& options) {
  ABSL_RETURN_IF_ERROR(subject.Check(options.conditions));
  const auto& compiled = subject.compiled;
  ABSL_ASSIGN_OR_RETURN(const auto robot, TestRobot(*compiled, options.conditions));
  const TestSubject tests = subject.tests();
  const v1::TestSlice test =
      options.episodes < BandCount(tests.trained)
          ? tests.Sample(options.conditions, options.seed, options.episodes, options.length_s)
          : tests.Episodes(options.conditions, options.seed, options.episodes, options.length_s);
  // Bad routes are refused before the flight log is made.
  ABSL_ASSIGN_OR_RETURN(RequestedPlan requested, PlanFor(*compiled, options.footsteps, test));
  std::unique_ptr<FlightRecorder> recorder;
  if (!options.record.empty() && options.driver.empty()) {
    ABSL_ASSIGN_OR_RETURN(recorder,
                          FlightRecorder::Open(options.record, [](const absl::Status&) {}));
  }
  const ScratchFolder scratch;
  const Path cache = options.cache ? scratch.path() / "cached.policy" : Path();
  ABSL_RETURN_IF_ERROR(cache.empty() ? absl::OkStatus()
                                     : WriteFileAtomically(cache, policy->bytes()));
  RehearsalResult result;
  for (int index = 0; index < options.episodes; ++index) {
    if (options.footsteps.empty()) requested.plan = TestPlan(*compiled, test, index);
    const BandCommand asked = TestCommand(test, index);
    const std::string mode = options.footsteps.empty() ? TestMode(*compiled, test, index)
                             : requested.goal          ? "goal"
                                                       : "plan";
    SimulatedRobot simulated(*compiled, robot, test, index, requested.plan, options.shuffle_joints);
    ABSL_ASSIGN_OR_RETURN(
        const auto computer,
        options.driver.empty()
            ? StartLibrary(&simulated, policy, options, index, cache, recorder.get())
            : StartDriver(&simulated, *policy, options, cache));
    TestStand stand(&simulated, computer.get(), options, index == 0, &result);
    ABSL_RETURN_IF_ERROR(stand.Arm());
    if (options.excite) {
      stand.Excite();
    } else if (requested.plan.empty()) {
      FollowCommand(options, asked.command, stand.Start(), &stand, &result);
      SetCommand(test, asked, &result.episodes.back());
    } else {
      ABSL_RETURN_IF_ERROR(FollowPlan(options, requested, mode, compiled->path.PeriodS({}),
                                      stand.Start(), &stand, &result));
    }
    stand.Finish();
  }
  ABSL_RETURN_IF_ERROR(recorder == nullptr ? absl::OkStatus() : recorder->Close());
  return result;
}

}  // namespace stride
