#include "services/rehearsal/rehearsal.h"

#include <thread>

#include "actor/footsteps/plan_meter.h"
#include "actor/gait_meter.h"
#include "actor/walk_test.h"
#include "common/clock.h"
#include "common/walk_verdict.h"
#include "deploy/online/policy_client.h"
#include "services/lookup.h"
#include "services/machine.h"
#include "services/rehearsal/bad_network.h"
#include "services/rehearsal/simulated_robot.h"

namespace stride {

namespace {

constexpr double kConnectS = 5, kRampS = 0.2;
// Standing is keeping both feet down, and the base this close to one place, for the last second.
constexpr double kStandingS = 1, kStandingM = 0.03;

class Episode {
 public:
  Episode(const std::shared_ptr<const RobotModel>& robot, const v1::PolicyInterface& interface,
          const RehearsalOptions& options, int index, const Command& command, Route route,
          FlightRecorder* recorder, RehearsalResult* result)
      : options_(options),
        result_(*result),
        command_(command),
        route_(std::move(route)),
        robot_(robot, interface, options.conditions, route_.plan, options.shuffle_joints,
               Random(options.seed, Stream::kTest, index)),
        controller_(&robot_, {.ramp_s = kRampS}, recorder),
        network_(options.loss, options.network_delay_ms / 1000,
                 Random(options.seed, Stream::kShuffle, index)) {}

  absl::Status Boot(const std::shared_ptr<const Policy>& policy, const Path& cache) {
    if (options_.server.empty()) return controller_.SetPolicy(policy);
    ABSL_ASSIGN_OR_RETURN(client_, PolicyClient::Start({.server = options_.server,
                                                        .certs = options_.certs,
                                                        .cache = cache,
                                                        .query = true,
                                                        .log = Say},
                                                       &controller_, network_.links()));
    while (!(client_->up_to_date() && client_->in_session()) && robot_.now_s() < kConnectS) Tick();
    if (client_->in_session()) return absl::OkStatus();
    return absl::UnavailableError(options_.server +
                                  " gave no session with a policy that can be armed");
  }

  absl::Status Arm() {
    ABSL_RETURN_IF_ERROR(controller_.Arm());
    do {
      controller_.SetVelocity(command_);
      Tick();
    } while (controller_.state() == State::kRamping);
    if (client_ != nullptr) Say("walking");
    return absl::OkStatus();
  }

  // Stands, hands the route to the navigator, and goes on until the robot stands again.
  absl::Status FollowRoute(const std::string& mode, double period_s) {
    const Truth& truth = robot_.plant().truth();
    bool upright = true;
    for (const double end_s = robot_.now_s() + period_s; upright && robot_.now_s() < end_s;)
      upright = TickUpright();
    std::vector<Footstep> steps;
    std::ranges::copy_if(route_.plan, std::back_inserter(steps), &Footstep::lifts);
    Navigator& navigator = controller_.navigator();
    FootstepPlan plan = route_.plan;
    if (upright) {
      ABSL_ASSIGN_OR_RETURN(plan, route_.goal ? navigator.WalkTo(*route_.goal, route_.obstacles)
                                              : navigator.Follow(steps));
    }
    GaitMeter gait({}, robot_.tick_s(), robot_.plant().WeightN());
    PlanMeter meter(mode, std::move(plan), /*either_foot=*/false);
    const double cancel_s = robot_.now_s() + options_.stop_commands_at_s.value_or(INFINITY);
    double step_began_s = 0;
    for (int footstep = -1; upright && navigator.busy();) {
      if (robot_.now_s() >= cancel_s) navigator.Cancel();
      upright = TickUpright();
      if (std::exchange(footstep, navigator.footstep()) != navigator.footstep())
        step_began_s = robot_.now_s();
      gait.Add(truth);
      meter.Add(footstep + std::min(0.99, 2 * (robot_.now_s() - step_began_s) / period_s), truth);
    }
    result_.stands &= upright && OnBothFeet();
    *result_.episodes.emplace_back(gait.Finish(upright)).mutable_plan() = meter.Finish(upright);
    return absl::OkStatus();
  }

  void FollowCommand() {
    const double start_s = robot_.now_s();
    const Truth& truth = robot_.plant().truth();
    GaitMeter meter(command_, robot_.tick_s(), robot_.plant().WeightN());
    bool upright = true;
    std::optional<Vector3> stood_at_m;
    while (upright && robot_.now_s() - start_s < options_.length_s) {
      const double time_s = robot_.now_s() - start_s;
      const bool commanded = time_s < options_.stop_commands_at_s.value_or(INFINITY);
      if (commanded) controller_.SetVelocity(command_);
      upright = TickUpright();
      if (commanded && time_s >= kUnscoredS) meter.Add(truth);
      if (time_s > options_.length_s - kStandingS) {
        if (!stood_at_m) stood_at_m = truth.position_world_m;
        result_.stands &=
            PlanarDistance(truth.position_world_m, *stood_at_m) < kStandingM && OnBothFeet();
      }
    }
    result_.stands &= upright;
    result_.episodes.push_back(meter.Finish(upright));
  }

  void Tally() {
    if (controller_.fault() != Fault::kNone) result_.fault = controller_.fault();
    result_.policy_sha256 = controller_.policy_sha256();
    const Controller::Counts counts = controller_.counts();
    result_.counts.local_steps += counts.local_steps;
    result_.counts.server_steps += counts.server_steps;
    result_.counts.covered_steps += counts.covered_steps;
    std::ranges::copy(network_.round_trips_s(), std::back_inserter(result_.round_trips_s));
  }

 private:
  bool OnBothFeet() const {
    const auto& [left, right] = robot_.plant().truth().feet;
    return std::max(left.clearance_m, right.clearance_m) < kLiftedM;
  }

  bool TickUpright() {
    return Tick() && controller_.state() == State::kRunning &&
           !HasFallen(robot_.plant().truth(), robot_.plant().robot().rest_height_m);
  }
  bool Tick() {
    const uint64_t asked = controller_.periods();
    network_.Pump(robot_.now_s());
    const double start_s = SteadySeconds();
    controller_.Step(robot_.now_s());
    if (controller_.periods() != asked) result_.steps_s.push_back(SteadySeconds() - start_s);
    network_.Pump(robot_.now_s());
    const bool finite = robot_.Advance(/*held=*/controller_.state() != State::kRunning,
                                       controller_.navigator().footstep());
    // The robot's clock is the simulation's, so a stall of this machine is not the robot's fault.
    if (client_ != nullptr) {
      due_s_ = std::max(due_s_, start_s - robot_.tick_s() / 4) + robot_.tick_s();
      std::this_thread::sleep_for(Seconds(due_s_ - SteadySeconds()));
    }
    return finite;
  }

  const RehearsalOptions& options_;
  RehearsalResult& result_;
  const Command command_;
  const Route route_;
  SimulatedRobot robot_;
  Controller controller_;
  BadNetwork network_;
  std::unique_ptr<PolicyClient> client_;
  double due_s_ = 0;
};

}  // namespace

absl::StatusOr<RehearsalResult> Rehearse(const std::shared_ptr<const Policy>& policy,
                                         const RehearsalOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const auto problem, ProblemOf(*policy));
  ABSL_ASSIGN_OR_RETURN(const auto robot, TestRobot(*problem, options.conditions));
  const v1::TestSlice test = WholeTest(options.conditions, options.seed, options.episodes);
  // Before the flight log is made.
  ABSL_RETURN_IF_ERROR(RouteFor(*problem, options.route, test, 0).status());
  std::unique_ptr<FlightRecorder> recorder;
  if (!options.record.empty()) {
    ABSL_ASSIGN_OR_RETURN(recorder, FlightRecorder::Open(options.record));
  }
  const ScratchFolder scratch;
  const Path cache = options.cache ? scratch.path() / "cached.policy" : Path();
  ABSL_RETURN_IF_ERROR(cache.empty() ? absl::OkStatus()
                                     : WriteFileAtomically(cache, policy->bytes()));
  RehearsalResult result;
  for (int index = 0; index < options.episodes; ++index) {
    ABSL_ASSIGN_OR_RETURN(const Route route, RouteFor(*problem, options.route, test, index));
    Episode episode(robot, policy->interface(), options, index, TestCommand(*problem, test, index),
                    route, recorder.get(), &result);
    ABSL_RETURN_IF_ERROR(episode.Boot(policy, cache));
    ABSL_RETURN_IF_ERROR(episode.Arm());
    if (route.plan.empty()) {
      episode.FollowCommand();
    } else {
      const std::string mode = options.route.empty() ? TestMode(*problem, test, index)
                               : route.goal          ? "goal"
                                                     : "plan";
      ABSL_RETURN_IF_ERROR(episode.FollowRoute(mode, problem->path.PeriodS({})));
    }
    episode.Tally();
  }
  return result;
}

}  // namespace stride
