#include "learner/nn/ppo.h"

#include <cstdlib>
#include <numeric>

#include "actor/worker.h"
#include "common/base/numbers.h"
#include "common/base/random.h"
#include "learner/dispatch/result_check.h"
#include "learner/nn/compute.h"
#include "learner/nn/samples.h"
#include "tests/support.h"

namespace stride {

namespace {

// out = signs * in[sources], for each of the frames in `in`.
void MirrorFrames(const v1::MirrorMap& map, std::span<const float> in, std::span<float> out) {
  const int size = map.sources_size();
  for (size_t start = 0; start < in.size(); start += size) {
    for (int i = 0; i < size; ++i) out[start + i] = map.signs(i) * in[start + map.sources(i)];
  }
}

// STRIDE_CUDA=1 moves the learner of these tests to the GPU.
std::string Device() { return std::getenv("STRIDE_CUDA") != nullptr ? "cuda" : "cpu"; }

// A small task, a new learner for it, and one real batch.
struct Bench {
  explicit Bench(std::vector<std::string> settings = {}, int threads = 1) {
    settings.insert(settings.begin(),
                    {"rollout={environments: 8, steps: 40}", "episode.length_s=0.6", "ppo.epochs=3",
                     "networks={actor: [16, 8], critic: [16, 8], actor_output_gain: 0.3}"});
    compiled = Task("x2-walk", settings);
    *state.mutable_bundle() = compiled->bundle;
    state.mutable_compute()->set_threads(threads);
    state.mutable_compute()->set_device(Device());
    ppo = MakePpo(state, compiled->shape).value();
    for (int i = 0; i < 8; ++i) item.mutable_rollout()->add_states();
    Worker(compiled).Do(item, NetworkFor(*compiled, ppo->Export()).value(), &result);
  }
  UpdateStats Update(int64_t update = 0) { return ppo->Update({&result.segment(), 1}, update); }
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

std::vector<float> Values(const at::Tensor& tensor) {
  const at::Tensor host = tensor.cpu().contiguous();
  return {SpanOf(host).begin(), SpanOf(host).end()};
}

// A bench's batch, last step first.
struct ReversedSamples : Samples {
  ReversedSamples(const Bench& bench, bool doubled, const Normalizer& normalizer,
                  const Normalizer& critic_normalizer)
      : Samples(bench.compiled->shape, bench.result.segment().rewards_size(),
                doubled ? Form::kDoubled : Form::kPlain,
                at::TensorOptions(at::Device(Device())).dtype(at::kFloat)) {
    Batch batch(bench.compiled->bundle.task(), bench.compiled->shape, {&bench.result.segment(), 1});
    std::vector<int> order(batch.steps());
    std::iota(order.rbegin(), order.rend(), 0);
    const at::Tensor states = LoadFrames(batch, order, normalizer, critic_normalizer, 16);
    batch.SetValues(Values(states.select(1, 0)));
    LoadScalars(batch, order);
  }
};

TEST(SamplesTest, AreExactlyTheInputsThatTheActorSawAcrossResets) {
  const Bench bench;
  ASSERT_GE(bench.result.segment().episodes_size(), 8);
  const ReversedSamples samples(
      bench, false, Normalizer::From({}, 47, nullptr),
      Normalizer::From({}, bench.compiled->shape.critic_mirror().sources_size(), nullptr));
  const std::vector<float> inputs = Values(samples.inputs()), actions = Values(samples.actions()),
                           log_probabilities = Values(samples.log_probabilities());
  const int rows = bench.result.segment().rewards_size();
  // The stand-in for a state's value is its first entry.
  EXPECT_EQ(Values(samples.values()), Values(samples.critic_inputs().select(1, 0)));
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

TEST(SamplesTest, EachIsFollowedByItsMirrorImageAndThenNormalised) {
  const Bench bench;
  const v1::TensorSpec& shape = bench.compiled->shape;
  const auto identity = [](const v1::MirrorMap& map) {
    return Normalizer::From({}, map.sources_size(), nullptr);
  };
  Normalizer actor = identity(shape.frame_mirror()), critic = identity(shape.critic_mirror());
  const ReversedSamples plain(bench, false, actor, critic);
  Random random(1);
  for (auto* values : {&actor.mean, &actor.gain, &critic.mean, &critic.gain}) {
    random.FillNormal(*values);
  }
  const ReversedSamples doubled(bench, true, actor, critic);
  const auto check = [](const at::Tensor& raw, const v1::MirrorMap& map, const Normalizer& scale,
                        const at::Tensor& pairs) {
    std::vector<float> original = Values(raw), image(original.size());
    MirrorFrames(map, original, image);
    for (int copy = 0; std::vector<float>* expected : {&original, &image}) {
      scale.Apply(*expected, *expected);
      EXPECT_TRUE(Values(pairs.slice(0, copy++, pairs.size(0), 2)) == *expected);
    }
  };
  check(plain.inputs(), shape.frame_mirror(), actor, doubled.inputs());
  check(plain.critic_inputs(), shape.critic_mirror(), critic, doubled.critic_inputs());
  check(plain.actions(), shape.action_mirror(), identity(shape.action_mirror()), doubled.actions());
  EXPECT_EQ(Values(doubled.log_probabilities()),
            Values(plain.log_probabilities().repeat_interleave(2)));
}

// On a GPU one that goes on replays recordings, and would show any number frozen in them.
TEST(PpoTest, ALearnerRestoredBeforeEachUpdateKeepsUpExactly) {
  for (const std::string precision : {"float32", "bfloat16"}) {
    for (const std::string setting :
         {"ppo.mirror=augment", "ppo.adaptation.rule=per_minibatch", "ppo.adaptation.rule=fixed",
          "ppo.clip_value=true", "ppo.minibatches=7"}) {
      Bench bench({setting, "steps=1600"});
      bench.state.mutable_compute()->set_precision(precision);
      if (!ResolveCompute(bench.state.compute()).ok()) continue;
      *bench.state.mutable_ppo() = bench.ppo->Save();
      bench.state.mutable_ppo()->set_critic_only_updates(1);
      const auto train = [&](bool restore) {
        v1::Checkpoint state = bench.state;
        std::vector<double> kls;
        for (int update = 0; update < 5; ++update) {
          if (restore || update == 0) bench.ppo = MakePpo(state, bench.compiled->shape).value();
          kls.push_back(bench.Update(update).kl);
          *state.mutable_ppo() = bench.ppo->Save();
        }
        return std::pair{kls, Sha256(Serialize(state.ppo()))};
      };
      EXPECT_EQ(train(true), train(false)) << precision << ", " << setting;
    }
  }
}

TEST(PpoTest, TheRateAdaptsAfterEveryMinibatchButTheFirst) {
  const auto rate_after = [](const std::string& target_kl) {
    Bench bench({"ppo={epochs: 2, minibatches: 3, learning_rate: 1e-4}",
                 "ppo.adaptation={rule: per_minibatch, factor: 2, min_rate: 1e-5, max_rate: 1}",
                 "ppo.adaptation.target_kl=" + target_kl});
    const double used = bench.Update().learning_rate;
    EXPECT_EQ(bench.ppo->Save().learning_rate(), used);
    return used;
  };
  EXPECT_DOUBLE_EQ(rate_after("10"), 32e-4);
  EXPECT_DOUBLE_EQ(rate_after("1e-6"), 1e-5);
}

TEST(PpoTest, EveryOptionChangesTheWeights) {
  const std::string plain = Bench().Weights();
  EXPECT_EQ(Bench().Weights(), plain);
  for (const std::string setting :
       {"ppo.gamma=0.5", "ppo.lambda=0.5", "ppo.clip=0.01", "ppo.entropy=0.5", "ppo.epochs=1",
        "ppo.minibatches=7", "ppo.learning_rate=1e-5", "ppo.adaptation.rule=per_minibatch",
        "ppo.max_gradient_norm=1e-5", "ppo.max_lag_weight=1", "ppo.mirror=none",
        "ppo.mirror=augment", "networks.normalize_steps=0", "networks.start_std=0.2",
        "ppo.optimizer=muon", "ppo.smoothness=1", "ppo.balance_advantages=0.5",
        "networks.activation=relu", "networks.tanh_output=true"}) {
    EXPECT_NE(Bench({setting}).Weights(), plain) << setting;
  }
}

TEST(PpoTest, TheWeightsDoNotDependOnTheThreads) {
  for (const std::string setting :
       {"ppo.mirror=tied", "ppo.mirror=augment", "ppo.optimizer=muon"}) {
    const std::vector<std::string> settings{setting, "rollout.steps=250", "ppo.minibatches=2",
                                            "ppo.adaptation.rule=per_minibatch"};
    const std::string expected = Bench(settings, 1).Weights();
    for (const int threads : {2, 5})
      EXPECT_EQ(Bench(settings, threads).Weights(), expected) << setting << ", " << threads;
  }
}

// Folding, the samples' layout and the export must all agree for this to hold.
TEST(PpoTest, ALearnerSeesTheBatchAsTheActorWithItsWeightsDid) {
  Bench bench({"networks.normalize_steps=300", "ppo={epochs: 1, minibatches: 1}"});
  bench.Update();
  Worker(bench.compiled)
      .Do(bench.item, NetworkFor(*bench.compiled, bench.ppo->Export()).value(), &bench.result);
  // Every lag weight is then 1, and advantages have a mean of zero.
  EXPECT_NEAR(bench.Update().policy_loss, 0, 1e-4);
}

TEST(PpoTest, AnnealingCapsTheNoiseAndScalesAFixedRate) {
  Bench bench({"steps=3200",
               "ppo={learning_rate: 1e-3, adaptation: {rule: fixed}, anneal: {fraction: 0.4, "
               "final_factor: 0.2, final_std: 0.1}}"});
  EXPECT_DOUBLE_EQ(bench.Update(6).learning_rate, 1e-3);
  // Update 8 of 10 is halfway through it. The noise began at 0.6.
  const UpdateStats stats = bench.Update(8);
  EXPECT_DOUBLE_EQ(stats.learning_rate, 6e-4);
  EXPECT_NEAR(stats.action_std, 0.35, 0.005);
}

TEST(PpoTest, TheSmoothnessLossStraightensTheMeansOverTime) {
  const auto jerk = [](const std::string& weight, const std::string& limit = "1000") {
    Bench bench({"ppo.smoothness=" + weight, "ppo.smoothness_limit=" + limit,
                 "networks.normalize_steps=0"});
    for (int i = 0; i < 30; ++i) bench.Update();
    const ReversedSamples samples(
        bench, false, Normalizer::From({}, 47, nullptr),
        Normalizer::From({}, bench.compiled->shape.critic_mirror().sources_size(), nullptr));
    Network::Scratch scratch;
    const std::span<const float> means =
        NetworkFor(*bench.compiled, bench.ppo->Export())->Run(Values(samples.inputs()), &scratch);
    double sum = 0;
    for (size_t i = 12; i + 12 < means.size(); ++i)
      sum += Square(means[i - 12] - 2 * means[i] + means[i + 12]);
    return sum;
  };
  const double smoothed = jerk("10");
  EXPECT_LT(smoothed, 0.3 * jerk("0"));
  EXPECT_LT(smoothed, 0.5 * jerk("10", "0.001"));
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
  bench.Update();
  const v1::PpoState before = bench.ppo->Save();
  bench.result.mutable_segment()->set_actions(5, NAN);
  EXPECT_EQ(bench.Update().skipped, "the actor's gradient");
  EXPECT_TRUE(Serialize(bench.ppo->Save()) == Serialize(before));
  bench.result.mutable_segment()->set_actions(5, 0);
  EXPECT_EQ(bench.Update().skipped, "");
  bench.result.mutable_segment()->set_rewards(5, NAN);
  EXPECT_EQ(bench.Update().skipped, "the critic's gradient");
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
