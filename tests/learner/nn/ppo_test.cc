#include "learner/nn/ppo.h"

#include "actor/worker.h"
#include "common/base/numbers.h"
#include "common/base/random.h"
#include "learner/dispatch/result_check.h"
#include "learner/ppo/batch.h"
#include "tests/support.h"

namespace stride {

namespace {

// A small task, a new learner for it, and one real batch.
struct Bench {
  explicit Bench(std::vector<std::string> settings = {}, int threads = 1) {
    settings.insert(settings.begin(),
                    {"rollout={environments: 8, steps: 40}", "episode.length_s=0.6", "ppo.epochs=3",
                     "networks={actor: [16, 8], critic: [16, 8], actor_output_gain: 0.3}"});
    compiled = Task("x2-walk", settings);
    *state.mutable_bundle() = compiled->bundle;
    state.mutable_compute()->set_threads(threads);
    state.mutable_compute()->set_device("cpu");
    ppo = MakePpo(state, compiled->shape).value();
    for (int i = 0; i < 8; ++i) item.mutable_rollout()->add_states();
    Worker(compiled).Do(item, NetworkFor(*compiled, ppo->Export()).value(), &result);
  }
  UpdateStats Update() { return ppo->Update({&result.segment(), 1}, 0); }
  std::string Weights() {
    Update();
    return Sha256(Serialize(ppo->Export()));
  }
  // How far the mean action for a mirrored input is from the mirrored action.
  double Asymmetry() const {
    const Network network = NetworkFor(*compiled, ppo->Export()).value();
    std::vector<float> input(compiled->path.input_size()), mirrored(input.size()), expected(12);
    Random(1).FillNormal(input);
    for (float& value : input) value *= 0.1F;
    MirrorFrames(compiled->shape.frame_mirror(), input, mirrored);
    Network::Scratch scratch;
    MirrorFrames(compiled->shape.action_mirror(), network.Run(input, &scratch), expected);
    double sum = 0;
    for (int j = 0; const float action : network.Run(mirrored, &scratch))
      sum += std::abs(action - expected[j++]);
    return sum;
  }

  std::shared_ptr<const CompiledTask> compiled;
  v1::Checkpoint state;
  std::unique_ptr<Algorithm> ppo;
  v1::WorkItem item;
  v1::WorkResult result;
};

TEST(BatchTest, RebuildsExactlyTheInputsThatTheActorSawAcrossResets) {
  const Bench bench;
  const v1::Segment& segment = bench.result.segment();
  ASSERT_GE(segment.episodes_size(), 8);
  Batch batch(bench.compiled->bundle.task(), bench.compiled->shape, {&segment, 1});
  batch.SetValues(std::vector<float>(batch.ValueCount()));
  const int rows = batch.steps(),
            critic_size = bench.compiled->shape.critic_mirror().sources_size();
  std::vector<float> inputs(rows * bench.compiled->path.input_size()), critic(rows * critic_size),
      actions(rows * 12), log_probabilities(rows), other(rows);
  std::vector<int> order(rows);
  for (int i = 0; i < rows; ++i) order[i] = rows - 1 - i;
  batch.WriteSamples(Normalizer::From({}, 47, nullptr), Normalizer::From({}, critic_size, nullptr),
                     order, false,
                     {inputs, critic, actions, log_probabilities, other, other, other, other});
  const Network network = NetworkFor(*bench.compiled, bench.ppo->Export()).value();
  Network::Scratch scratch;
  const std::span<const float> means = network.Run(inputs, &scratch);
  for (int row = 0; row < rows; ++row) {
    double density = 1;
    for (int j = 0; j < 12; ++j) {
      const double std = network.action_std()[j];
      density *= std::exp(-Square((actions[12 * row + j] - means[12 * row + j]) / std) / 2) / std;
    }
    ASSERT_NEAR(std::log(density), log_probabilities[row], 1e-3) << row;
  }
}

TEST(PpoTest, EveryOptionChangesTheWeights) {
  const std::string plain = Bench().Weights();
  EXPECT_EQ(Bench().Weights(), plain);
  for (const std::string setting :
       {"ppo.gamma=0.5", "ppo.lambda=0.5", "ppo.clip=0.01", "ppo.entropy=0.5", "ppo.epochs=1",
        "ppo.minibatches=7", "ppo.learning_rate=1e-5", "ppo.adaptation.rule=per_minibatch",
        "ppo.max_gradient_norm=1e-5", "ppo.max_lag_weight=1", "ppo.mirror=none",
        "ppo.mirror=augment", "networks.normalize_steps=0", "networks.start_std=0.2",
        "networks.activation=relu", "networks.tanh_output=true"}) {
    EXPECT_NE(Bench({setting}).Weights(), plain) << setting;
  }
}

TEST(PpoTest, ThreadsShareTheSameUpdateAndRepeatExactly) {
  Bench one({}, 1), three({}, 3);
  EXPECT_NEAR(three.Update().kl / one.Update().kl, 1, 1e-2);
  EXPECT_EQ(Bench({}, 3).Weights(), Bench({}, 3).Weights());
}

TEST(PpoTest, TiedWeightsStaySymmetricAndTheMirrorLossLearnsSymmetry) {
  const auto after_training = [](const std::vector<std::string>& settings) {
    Bench bench(settings);
    for (int i = 0; i < 25; ++i) bench.Update();
    return bench.Asymmetry();
  };
  EXPECT_LT(after_training({"ppo.mirror=tied"}), 1e-4);
  EXPECT_LT(after_training({"ppo.mirror=augment", "ppo.mirror_loss=20"}),
            0.5 * after_training({"ppo.mirror=none"}));
}

TEST(PpoTest, WhatADivergedStepHoldsIsNeverLearnt) {
  const auto weights = [](float junk) {
    Bench bench;
    v1::Segment* segment = bench.result.mutable_segment();
    const int step =
        std::ranges::find(segment->outcomes(), v1::OUTCOME_RUNNING) - segment->outcomes().begin();
    segment->set_outcomes(step, v1::OUTCOME_DIVERGED);
    segment->set_rewards(step, junk);
    segment->set_actions(12 * step, junk);
    return bench.Weights();
  };
  EXPECT_EQ(weights(0), weights(5));
}

TEST(PpoTest, AnUpdateThatIsNotFiniteIsUndone) {
  Bench bench({"networks.normalize_steps=0"});
  const v1::PpoState before = bench.ppo->Save();
  bench.result.mutable_segment()->set_actions(5, NAN);
  EXPECT_EQ(bench.Update().skipped, "the actor's gradient");
  EXPECT_TRUE(Serialize(bench.ppo->Save().actor()) == Serialize(before.actor()));
  EXPECT_TRUE(Serialize(bench.ppo->Save().critic()) == Serialize(before.critic()));
}

TEST(ResultCheckTest, RefusesAnyWrongShapeVersionOrValue) {
  const Bench bench;
  const auto check = [&](const std::function<void(v1::WorkResult&, v1::Segment&)>& spoil) {
    v1::WorkResult result = bench.result;
    spoil(result, *result.mutable_segment());
    return CheckResult(bench.compiled->bundle.task(), bench.compiled->shape, bench.item, result);
  };
  EXPECT_THAT(check([](auto&, auto&) {}), IsOk());
  EXPECT_THAT(check([](auto& r, auto&) { r.set_weights_version(4); }), FailsWith("weights 4"));
  EXPECT_THAT(check([](auto& r, auto&) { r.mutable_test(); }), FailsWith("outcomes"));
  EXPECT_THAT(check([](auto&, auto& s) { s.add_frames(0); }), FailsWith("frames"));
  EXPECT_THAT(check([](auto&, auto& s) { s.set_rewards(3, NAN); }), FailsWith("rewards"));
  EXPECT_THAT(check([](auto&, auto& s) { s.set_actions(3, INFINITY); }), FailsWith("actions"));
  EXPECT_THAT(check([](auto&, auto& s) { s.clear_timeout_critic_frames(); }), FailsWith("timeout"));
  EXPECT_THAT(check([](auto&, auto& s) { s.add_episodes(); }), FailsWith("episodes"));
  EXPECT_THAT(check([](auto&, auto& s) { s.set_next_states(0, ""); }), FailsWith("next_states"));
}

}  // namespace

}  // namespace stride
