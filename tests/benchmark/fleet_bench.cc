// The two ends of the scaling benchmark, which docs/scripts/figures runs.
//   fleet_bench learner FOLDER ACTORS SECONDS: the real queue and service, with no update.
//   fleet_bench actors FOLDER ADDRESS ACTORS STEP_US: stand-ins that replay one result at that
//   pace.
#include <sys/resource.h>

#include <iostream>
#include <thread>

#include "actor/worker.h"
#include "common/clock.h"
#include "services/training/actor_client.h"
#include "services/training/rollout_service.h"
#include "services/training/session.h"

namespace stride {

namespace {

class Stub final : public Algorithm {
 public:
  explicit Stub(const Algorithm& real) : network_(real.Export()), state_(real.Save()) {}
  UpdateStats Update(std::span<const v1::Segment> /*segments*/, int64_t /*update*/) override {
    return {};
  }
  v1::Network Export() const override { return network_; }
  v1::PpoState Save() const override { return state_; }

 private:
  v1::Network network_;
  v1::PpoState state_;
};

// Measures from the second update with all actors connected.
struct Meter final : TrainingObserver {
  Meter(const RolloutService& service, double seconds) : service(service), seconds(seconds) {}
  void OnUpdate(const UpdateReport& report, const v1::Checkpoint& /*state*/) override {
    const std::array now{SteadySeconds(), ProcessCpuSeconds(), static_cast<double>(service.bytes()),
                         static_cast<double>(report.steps)};
    if (report.updates <= 2) first = now;
    std::ranges::transform(now, first, spent.begin(), std::minus());
  }
  bool WantsToStop() const override { return spent[0] > seconds; }

  const RolloutService& service;
  double seconds;
  std::array<double, 4> first{}, spent{};
};

void Learner(const Path& folder, size_t actors, double seconds) {
  RunOptions options;
  options.task = "x2-fleet";
  options.settings = {"evaluation.every_steps=0", "checkpoints.every_updates=1e9"};
  options.out = folder;
  OpenedRun run = OpenRun(options).value();
  Stub stub(*run.algorithm);
  WorkExchange exchange(run.state.bundle().task(), run.compiled->shape);
  RolloutService service(run.state, Access(EnsureToken(TokenPath(folder)).value()), &exchange,
                         [](const std::string&) {});
  const auto server = RpcServer::Start({}, {&service}, 1 << 26).value();
  std::cout << server->address().ToString() << "\n" << std::flush;
  while (exchange.Status().actors.size() < actors) std::this_thread::sleep_for(Seconds(0.1));
  Meter meter(service, seconds);
  Trainer::Run({run.compiled->shape, stub, exchange, run.folder, {&meter}, 0}, 1 << 30, &run.state)
      .IgnoreError();
  service.Close(/*complete=*/true);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto [wall_s, cpu_s, bytes, steps] = meter.spent;
  std::cout << steps / wall_s << " " << 1e6 * cpu_s / steps << " " << bytes / steps << " "
            << usage.ru_maxrss / 1024 << "\n";
}

void Actors(const Path& folder, const std::string& address, int count, double step_s) {
  std::once_flag once;
  v1::WorkResult recorded;
  const auto make_worker = [&](const std::shared_ptr<const CompiledTask>& compiled) -> DoWork {
    return [&, compiled](const v1::WorkItem& item, const Network& network, v1::WorkResult* result) {
      std::call_once(once, [&] { Worker(compiled).Do(item, network, &recorded); });
      *result = recorded;
      result->set_id(item.id());
      result->set_weights_version(item.weights_version());
      std::this_thread::sleep_for(Seconds(step_s * recorded.segment().rewards_size()));
    };
  };
  std::vector<std::jthread> actors(count);
  for (std::jthread& actor : actors) {
    actor = std::jthread([&] {
      RunActor({address, TokenPath(folder), {}},
               {.notify = [](const std::string&) {}, .make_worker = make_worker})
          .IgnoreError();
    });
  }
}

}  // namespace

}  // namespace stride

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  if (argc == 5) stride::Learner(argv[2], std::stoi(argv[3]), std::stod(argv[4]));
  if (argc == 6) stride::Actors(argv[2], argv[3], std::stoi(argv[4]), 1e-6 * std::stod(argv[5]));
  return argc == 5 || argc == 6 ? 0 : 2;
}
