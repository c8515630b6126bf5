// Real gRPC between a trainer and actors in one process, so that sanitizers see both ends.
#include "services/training/rollout_service.h"

#include <thread>

#include "actor/worker.h"
#include "learner/run/run_state.h"
#include "learner/trainer.h"
#include "services/rpc/server.h"
#include "services/training/actor_client.h"
#include "tests/support.h"

namespace stride {

namespace {

// Its weights depend on every action it has been shown, in order.
class Digest final : public Algorithm {
 public:
  explicit Digest(const CompiledTask& compiled) : compiled_(compiled) {}
  UpdateStats Update(std::span<const v1::Segment> segments, int64_t /*update*/) override {
    for (const v1::Segment& segment : segments)
      seed_ = std::hash<std::string>()(absl::StrCat(seed_, absl::StrJoin(segment.actions(), "")));
    return {};
  }
  v1::Network Export() const override { return RandomWeights(compiled_, 0.05, seed_); }
  v1::PpoState Save() const override { return {}; }

 private:
  const CompiledTask& compiled_;
  uint64_t seed_ = 0;
};

using Spoil = std::function<void(v1::WorkResult*)>;

struct Fleet {
  Fleet() {
    *state.mutable_bundle() = compiled->bundle;
    state.mutable_compute()->set_threads(1);
    state.set_probe_sha256(ProbeSha256(compiled).value());
    StartRun(algorithm, &state);
    service.emplace(state, Access(EnsureToken(TokenPath(folder.path())).value()), &exchange,
                    [](const std::string&) {});
    server = RpcServer::Start({}, {&*service}, 1 << 24).value();
  }

  // With an actor of two threads for each way of spoiling results.
  absl::Status Train(const std::vector<Spoil>& spoilers) {
    verdicts.resize(spoilers.size());
    std::vector<std::jthread> actors;
    actors.reserve(spoilers.size());
    for (size_t i = 0; i < spoilers.size(); ++i) {
      actors.emplace_back([&, i] {
        const auto make_worker = [&](const std::shared_ptr<const CompiledTask>& given) -> DoWork {
          return [&, worker = std::make_shared<Worker>(given)](const auto& item,
                                                               const auto& network, auto* result) {
            worker->Do(item, network, result);
            if (spoilers[i]) spoilers[i](result);
          };
        };
        verdicts[i] = RunActor({server->address().ToString(), TokenPath(folder.path()), {}, 2},
                               {.notify = [](const std::string&) {}, .make_worker = make_worker});
      });
    }
    while (exchange.Status().actors.size() < spoilers.size()) std::this_thread::yield();
    absl::Status status =
        Trainer::Run({compiled->shape, algorithm, exchange, folder, {}, 0}, 12, &state);
    service->Close(/*complete=*/true);
    return status;
  }

  TemporaryFolder temporary;
  RunFolder folder = RunFolder::Lock(temporary.path()).value();
  std::shared_ptr<const CompiledTask> compiled =
      Task("x2-walk", {"rollout={environments: 12, steps: 4, shard_size: 2}"});
  Digest algorithm{*compiled};
  v1::Checkpoint state;
  WorkExchange exchange{compiled->bundle.task(), compiled->shape};
  std::optional<RolloutService> service;
  std::unique_ptr<RpcServer> server;
  std::vector<absl::Status> verdicts;
};

TEST(RolloutServiceTest, SlowAndLyingActorsChangeNothing) {
  Fleet alone, crowd;
  ASSERT_THAT(alone.Train({nullptr}), IsOk());
  const Spoil slow = [](v1::WorkResult*) {
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
  };
  const Spoil lying = [](v1::WorkResult* result) {
    result->mutable_segment()->set_rewards(0, NAN);
  };
  ASSERT_THAT(crowd.Train({nullptr, slow, lying, nullptr}), IsOk());
  EXPECT_EQ(WeightsSha256(crowd.state), WeightsSha256(alone.state));
  EXPECT_THAT(crowd.verdicts,
              ElementsAre(IsOk(), IsOk(), FailsWith("turned this actor away", "rewards"), IsOk()));
  EXPECT_EQ(crowd.exchange.Status().rejected_results, 1);
}

TEST(RolloutServiceTest, AnItemThatKeepsFailingIsSavedAndEndsTheRun) {
  Fleet fleet;
  EXPECT_THAT(fleet.Train({[](v1::WorkResult* result) { result->set_error("no luck"); }}),
              FailsWith("again and again", "no luck"));
  v1::FailedItem failed;
  ASSERT_TRUE(
      failed.ParseFromString(ReadFile(FailedItemPath(fleet.folder.path()), 1 << 20).value()));
  EXPECT_EQ(failed.item().rollout().states_size(), 2);
  EXPECT_THAT(LoadRun(fleet.folder.path(), {}), IsOk());
}

TEST(RolloutServiceTest, AnActorThatComputesDifferentlyMayWorkButIsRecorded) {
  Fleet fleet;
  fleet.state.set_probe_sha256("of another CPU");
  fleet.server.reset();
  fleet.service.emplace(fleet.state, Access(EnsureToken(TokenPath(fleet.folder.path())).value()),
                        &fleet.exchange, Notify());
  fleet.server = RpcServer::Start({}, {&*fleet.service}, 1 << 24).value();
  ASSERT_THAT(fleet.Train({nullptr}), IsOk());
  EXPECT_THAT(fleet.state.not_reproducible(), HasSubstr("computes differently"));
}

}  // namespace

}  // namespace stride
