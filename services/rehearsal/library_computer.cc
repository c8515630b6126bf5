#include "common/clock.h"
#include "deploy/online/policy_client.h"
#include "services/platform/process.h"
#include "services/rehearsal/bad_network.h"
#include "services/rehearsal/robot_computer.h"

namespace stride {

namespace {

class LibraryComputer final : public RobotComputer {
 public:
  LibraryComputer(SimulatedRobot* robot, const RehearsalOptions& options, int index,
                  FlightRecorder* recorder)
      : options_(options),
        robot_(*robot),
        // No robot can be hurt here, and a rehearsal is how one finds out.
        controller_(robot, {.allow_unproven_policy = true}, recorder),
        network_(options.loss, options.network_delay_ms / 1000,
                 Random(options.seed, Stream::kShuffle, index)) {}

  absl::Status Boot(const std::shared_ptr<const Policy>& policy, const Path& cache) {
    if (options_.server.empty()) return controller_.SetPolicy(policy);
    // The client would only log the reason.
    PolicySource queried = PolicySource::Local(policy);
    queried.link = network_.links()[0];
    ABSL_RETURN_IF_ERROR(
        BoundPolicy::Create(queried, robot_.JointNames(), {.allow_unproven_policy = true})
            .status());
    ABSL_ASSIGN_OR_RETURN(client_, PolicyClient::Start({.server = options_.server,
                                                        .certs = options_.certs,
                                                        .cache = cache,
                                                        .query = true,
                                                        .log = Say},
                                                       &controller_, network_.links()));
    return absl::OkStatus();
  }

  absl::StatusOr<bool> IsReady() override {
    constexpr double kConnectS = 5;
    if (client_ == nullptr || (client_->up_to_date() && client_->in_session())) return true;
    if (robot_.now_s() < kConnectS) return false;
    return absl::UnavailableError(options_.server +
                                  " gave no session with a policy that can be armed");
  }
  bool real_time() const override { return client_ != nullptr; }

  absl::Status Ask(Request request) override {
    if (request == Request::kArm) return controller_.Arm();
    if (request == Request::kRun) return controller_.Run();
    if (request == Request::kExcite) controller_.Excite();
    if (request == Request::kHold) controller_.Hold();
    if (request == Request::kStop) controller_.Stop();
    return absl::OkStatus();
  }
  void SetVelocity(const Command& command) override { controller_.SetVelocity(command); }

  void Step(double now_s, Mishap mishap) override {
    const uint64_t asked = controller_.periods();
    network_.Pump(now_s);
    const double start_s = SteadySeconds();
    if (mishap != Mishap::kCrash) controller_.Step(now_s);
    if (controller_.periods() != asked) steps_s_.push_back(SteadySeconds() - start_s);
    network_.Pump(now_s);
  }

  Event event() const override {
    return {controller_.state(), controller_.fault(), std::string(controller_.fault_joint())};
  }
  Navigator* navigator() override { return &controller_.navigator(); }

  void Finish(RehearsalResult* result) override {
    result->policy_sha256 = controller_.policy_sha256();
    const Controller::Counts counts = controller_.counts();
    result->counts.local_steps += counts.local_steps;
    result->counts.server_steps += counts.server_steps;
    result->counts.covered_steps += counts.covered_steps;
    std::ranges::copy(steps_s_, std::back_inserter(result->steps_s));
    std::ranges::copy(network_.round_trips_s(), std::back_inserter(result->round_trips_s));
  }

 private:
  const RehearsalOptions& options_;
  SimulatedRobot& robot_;
  Controller controller_;
  BadNetwork network_;
  std::unique_ptr<PolicyClient> client_;
  std::vector<double> steps_s_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RobotComputer>> StartLibrary(
    SimulatedRobot* robot, const std::shared_ptr<const Policy>& policy,
    const RehearsalOptions& options, int index, const Path& cache, FlightRecorder* recorder) {
  auto computer = std::make_unique<LibraryComputer>(robot, options, index, recorder);
  ABSL_RETURN_IF_ERROR(computer->Boot(policy, cache));
  return computer;
}

}  // namespace stride
