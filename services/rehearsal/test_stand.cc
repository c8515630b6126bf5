#include "services/rehearsal/test_stand.h"

#include <thread>

#include "actor/evaluation/walk_test.h"
#include "common/clock.h"
#include "services/platform/process.h"

namespace stride {

namespace {

constexpr double kConnectS = 5, kRampS = 0.2;

}  // namespace

TestStand::TestStand(const std::shared_ptr<const RobotModel>& robot,
                     const v1::PolicyInterface& policy, const RehearsalOptions& options, int index,
                     const FootstepPlan& plan, FlightRecorder* recorder, RehearsalResult* result)
    : options_(options),
      result_(*result),
      robot_(robot, policy, options.conditions, plan, options.shuffle_joints,
             TestKey(options.seed, index)),
      controller_(&robot_, {.ramp_s = kRampS}, recorder),
      network_(options.loss, options.network_delay_ms / 1000,
               Random(options.seed, Stream::kShuffle, index)) {}

absl::Status TestStand::Boot(const std::shared_ptr<const Policy>& policy, const Path& cache) {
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

absl::Status TestStand::Arm(const Command& command) {
  ABSL_RETURN_IF_ERROR(controller_.Arm());
  do {
    controller_.SetVelocity(command);
    Tick();
  } while (controller_.state() == State::kRamping);
  if (client_ != nullptr) Say("walking");
  return absl::OkStatus();
}

void TestStand::Tally() {
  if (controller_.fault() != Fault::kNone) result_.fault = controller_.fault();
  result_.policy_sha256 = controller_.policy_sha256();
  const Controller::Counts counts = controller_.counts();
  result_.counts.local_steps += counts.local_steps;
  result_.counts.server_steps += counts.server_steps;
  result_.counts.covered_steps += counts.covered_steps;
  std::ranges::copy(network_.round_trips_s(), std::back_inserter(result_.round_trips_s));
}

void TestStand::Measure(GaitMeter* meter) {
  meter->Add(robot_.state());
  const auto [local, server, covered] = controller_.counts();
  if (std::exchange(measured_steps_, local + server + covered) != local + server + covered)
    meter->AddTargets(robot_.targets_rad());
}

bool TestStand::OnBothFeet() const {
  const auto& [left, right] = robot_.state().feet;
  return std::max(left.clearance_m, right.clearance_m) < kLiftedM;
}

bool TestStand::TickUpright() {
  return Tick() && controller_.state() == State::kRunning && !robot_.HasFallen();
}

bool TestStand::Tick() {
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

}  // namespace stride
