#include "actor/worker.h"
#include "common/base/numbers.h"
#include "tests/support.h"

namespace stride {

namespace {

v1::WorkResult Collect(Worker& worker, const Network& network, int first, const auto& states) {
  v1::WorkItem item;
  item.mutable_rollout()->set_first_environment(first);
  for (const std::string& state : states) item.mutable_rollout()->add_states(state);
  v1::WorkResult result;
  worker.Do(item, network, &result);
  return result;
}

std::vector<std::string> Fresh(int count) { return std::vector<std::string>(count); }

TEST(RolloutTest, EveryShippedTaskGivesTheSameOnAnyWorkerInAnyGrouping) {
  for (const auto& file : std::filesystem::directory_iterator(Configs() / "tasks")) {
    const auto compiled = Task(file.path(), {"rollout.steps=60"});
    const Network network = NetworkFor(*compiled, RandomWeights(*compiled, 0.1)).value();
    Worker used(compiled);
    const v1::Segment first = Collect(used, network, 0, Fresh(3)).segment();
    const v1::Segment together = Collect(used, network, 0, first.next_states()).segment();
    ASSERT_EQ(together.next_states_size(), 3) << file.path();
    EXPECT_EQ(together.divergence(), "") << file.path();
    for (int i = 0; i < 3; ++i) {
      Worker fresh(compiled);
      const v1::Segment alone =
          Collect(fresh, network, i, std::vector{first.next_states(i)}).segment();
      EXPECT_TRUE(alone.next_states(0) == together.next_states(i)) << file.path();
      EXPECT_THAT(alone.rewards(), testing::ElementsAreArray(Row(View(together.rewards()), i, 60)));
    }
  }
}

TEST(RolloutTest, TheSeedChangesTheProbe) {
  EXPECT_EQ(ProbeSha256(Task("x2-walk")).value(), ProbeSha256(Task("x2-walk")).value());
  EXPECT_NE(ProbeSha256(Task("x2-walk")).value(), ProbeSha256(Task("x2-walk", {"seed=2"})).value());
}

TEST(RolloutTest, AfterAHitTheRobotGetsLargerNoiseThanTheLearnerIsToldOf) {
  const auto compiled =
      Task("x2-walk",
           {"observation={history: 1, actor: [{name: actions}]}", "curricula=null",
            "episode={start_height_m: 10, length_s: 3600}", "rollout.steps=20",
            "randomization.push.interval_s=0.2", "networks={recovery_std: 2, recovery_s: 0.08}"});
  v1::Network weights = RandomWeights(*compiled, 0);
  std::ranges::fill(*weights.mutable_action_std(), 0.25F);
  Worker worker(compiled);
  const v1::Segment segment =
      Collect(worker, NetworkFor(*compiled, weights).value(), 0, Fresh(1)).segment();
  // The next frame has the action that the robot got. The push comes in step 10.
  for (const auto& [step, ratio] : {std::pair{0, 1}, {10, 1}, {11, 6}, {12, 4}, {13, 2}, {14, 1}}) {
    for (int i = 12 * step; i < 12 * (step + 1); ++i)
      EXPECT_NEAR(segment.frames(i + 12), ratio * segment.actions(i), 0.01) << step;
  }
}

// The state after adding this speed to the base's spin.
std::string Spun(const std::shared_ptr<const CompiledTask>& compiled, const std::string& state,
                 double spin_rad_s) {
  constexpr size_t kEpisodeBytes = 16;
  Environment environment(compiled);
  LaneArchive load = LaneArchive::Loading(0, std::string_view(state).substr(kEpisodeBytes));
  environment.Transfer(load);
  EXPECT_TRUE(load.ok());
  environment.simulation().Kick(0, {}, {0, spin_rad_s, 0});
  LaneArchive save = LaneArchive::Saving(0);
  environment.Transfer(save);
  return absl::StrCat(state.substr(0, kEpisodeBytes), save.saved());
}

TEST(RolloutTest, ADivergedEnvironmentIsMarkedAndStartsAgainAndHarmsNoOther) {
  for (const std::string engine : {"batched", "mujoco"}) {
    const auto compiled = Task("g1-rough", {"physics.engine=" + engine, "physics.collisions=all"});
    const Network network = NetworkFor(*compiled, RandomWeights(*compiled, 0.01)).value();
    Worker worker(compiled);
    const v1::Segment before = Collect(worker, network, 0, Fresh(3)).segment();
    const v1::Segment undisturbed = Collect(worker, network, 0, before.next_states()).segment();
    for (const double spin_rad_s : {1e30, 1e12, 5e3, static_cast<double>(NAN)}) {
      auto states = before.next_states();
      states[1] = Spun(compiled, states[1], spin_rad_s);
      const v1::Segment segment = Collect(worker, network, 0, states).segment();
      const int index = segment.outcomes_size() / 3;
      EXPECT_EQ(std::ranges::count(segment.outcomes(), v1::OUTCOME_DIVERGED), 1);
      EXPECT_EQ(segment.outcomes(index), v1::OUTCOME_DIVERGED);
      EXPECT_EQ(segment.rewards(index), 0);
      EXPECT_THAT(segment.divergence(), HasSubstr("the physics in environment 1"));
      EXPECT_TRUE(AllSane(segment.frames()) && AllSane(segment.critic_frames()) &&
                  AllSane(segment.reward_sums()));
      for (const int other : {0, 2})
        EXPECT_TRUE(segment.next_states(other) == undisturbed.next_states(other));
    }
  }
}

TEST(RolloutTest, ADamagedStateIsRefusedOrDivergesButNeverCrashes) {
  Random random(3);
  for (const char* task : {"g1-rough", "jvrc1-footsteps", "g1-passive"}) {
    const auto compiled = Task(task, {"rollout.steps=2"});
    const Network network = NetworkFor(*compiled, RandomWeights(*compiled, 0.1)).value();
    Worker worker(compiled);
    const std::string sound = Collect(worker, network, 0, Fresh(1)).segment().next_states(0);
    const std::string next =
        Collect(worker, network, 0, std::vector{sound}).segment().next_states(0);
    for (int trial = 0; trial < 300; ++trial) {
      std::string damaged = sound;
      for (int i = 0; i < 8; ++i)
        damaged[random.Below(damaged.size())] = static_cast<char>(random.Next());
      Collect(worker, network, 0, std::vector{damaged, sound});
    }
    EXPECT_TRUE(Collect(worker, network, 0, std::vector{sound}).segment().next_states(0) == next)
        << task;
  }
}

// Each fixture is a task with every term and input that fits it, and nothing left to chance. With
// it is what version 0.1.0 made of it under the same weights.
TEST(RolloutTest, RewardsAndInputsAreThoseOfTheFirstRelease) {
  for (const std::string name : {"velocity", "footsteps", "reference"}) {
    const auto read = [&](const std::string& part, google::protobuf::Message* message) {
      const Path path =
          Path(STRIDE_SOURCE_DIR) / "tests/fixtures/format-1/rollouts" / (name + part);
      ASSERT_TRUE(message->ParseFromString(ReadFile(path, 1 << 20).value()));
    };
    v1::TaskBundle bundle;
    v1::Segment released;
    read(".bundle", &bundle);
    read(".segment", &released);
    for (const v1::Engine engine : {v1::ENGINE_MUJOCO, v1::ENGINE_BATCHED}) {
      SCOPED_TRACE(name + " " + v1::Engine_Name(engine));
      bundle.mutable_task()->mutable_physics()->set_engine(engine);
      const auto compiled = CompiledTask::Create(bundle).value();
      v1::Network weights = RandomWeights(*compiled, 0.06);
      std::ranges::fill(*weights.mutable_action_std(), 1e-9F);
      Worker worker(compiled);
      const v1::Segment segment =
          Collect(worker, NetworkFor(*compiled, weights).value(), 0, Fresh(1)).segment();
      EXPECT_THAT(segment.frames(), Pointwise(FloatNear(2e-3), released.frames()));
      EXPECT_THAT(segment.critic_frames(), Pointwise(FloatNear(2e-3), released.critic_frames()));
      for (int i = 0; i < released.reward_sums_size(); ++i) {
        const double sum = released.reward_sums(i);
        EXPECT_NEAR(segment.reward_sums(i), sum, 1e-5 + 1e-3 * std::abs(sum))
            << compiled->shape.reward_names(i);
      }
      for (int i = 0; i < released.rewards_size(); ++i)
        EXPECT_NEAR(segment.rewards(i), released.rewards(i),
                    1e-4 + 1e-3 * std::abs(released.rewards(i)));
    }
  }
}

TEST(RolloutTest, AStateOfAnotherTaskIsAnErrorNotACrash) {
  const auto compiled = Task("x2-walk"), other = Task("x2-published");
  Worker worker(compiled), other_worker(other);
  const auto foreign =
      Collect(other_worker, NetworkFor(*other, RandomWeights(*other, 0.1)).value(), 0, Fresh(1));
  EXPECT_THAT(Collect(worker, NetworkFor(*compiled, RandomWeights(*compiled, 0.1)).value(), 0,
                      foreign.segment().next_states())
                  .error(),
              HasSubstr("does not fit"));
}

}  // namespace

}  // namespace stride
