// The hand-written backward pass, against LibTorch's autograd.
#include <ATen/ops/elu.h>
#include <ATen/ops/linalg_qr.h>
#include <ATen/ops/mse_loss.h>
#include <ATen/ops/scalar_tensor.h>

#include "learner/nn/cpu_loss.h"
#include "learner/nn/optimizer.h"
#include "learner/nn/tensors.h"
#include "tests/support.h"

namespace stride {

namespace {

class GradientTest : public testing::Test {
 protected:
  at::Tensor Normal(at::IntArrayRef sizes) {
    at::Tensor tensor = at::empty(sizes);
    random_.FillNormal(SpanOf(tensor));
    return tensor;
  }
  static at::Tensor Leaf(const at::Tensor& tensor) { return tensor.clone().requires_grad_(); }
  static at::Tensor Scalar(double value) { return at::scalar_tensor(value, at::kDouble); }
  static double Error(const at::Tensor& value, const at::Tensor& expected) {
    return value.sub(expected).norm().div(expected.norm()).item<double>();
  }

  Random random_{3};
};

// Swaps the first two of `size` numbers, negates the third, and swaps the next two with a sign.
v1::MirrorMap MirrorOf(int size) {
  v1::MirrorMap map;
  for (int i = 0; i < size; ++i) {
    map.add_sources(i < 2 ? 1 - i : i == 3 || i == 4 ? 7 - i : i);
    map.add_signs(i >= 2 && i <= 4 ? -1 : 1);
  }
  return map;
}

struct Variant {
  at::ScalarType type;
  bool portable, folded;
  Activations activations;
  int outputs = 6;
};

std::vector<Variant> Variants() {
  std::vector<Variant> variants;
  for (const bool folded : {false, true}) {
    for (const bool portable : {false, true}) {
      for (const Activations& activations : {Activations{},
                                             {Activation::kRelu, Activation::kTanh},
                                             {Activation::kTanh, Activation::kTanh}})
        variants.push_back({at::kFloat, portable, folded, activations});
      // As a critic's, whose odd side has no output.
      variants.push_back({at::kFloat, portable, folded, {}, 1});
      if (portable || __builtin_cpu_supports("avx512bw"))
        variants.push_back({at::kBFloat16, portable, folded, {}});
    }
  }
  return variants;
}

at::Tensor Activated(const at::Tensor& sums, Activation activation) {
  return activation == Activation::kElu    ? at::elu(sums)
         : activation == Activation::kRelu ? sums.relu()
         : activation == Activation::kTanh ? sums.tanh()
                                           : sums;
}

TEST_F(GradientTest, TheNetworksBackwardPassAgreesInEveryLayoutPrecisionAndPath) {
  for (const auto& [type, portable, folded, activations, outputs] : Variants()) {
    SCOPED_TRACE(absl::StrCat(c10::toString(type), portable, folded,
                              static_cast<int>(activations.hidden), outputs));
    v1::MirrorMap of_outputs = MirrorOf(outputs);
    if (outputs == 1) of_outputs.set_sources(0, 0);
    const MlpLayout plain =
        MlpLayout({21, 34, 18, outputs}, 0).Symmetric(MirrorOf(7), of_outputs, false);
    Mlp mlp(folded ? plain.Other() : plain, at::TensorOptions(type), activations);
    mlp.parameters().copy_(Normal(mlp.parameters().sizes()).mul(0.2));
    mlp.Refresh();
    const at::Tensor inputs = Normal({37, 21}), slope = Normal({37, outputs}),
                     flat =
                         Leaf(folded ? mlp.layout().ToOther(mlp.parameters()) : mlp.parameters());
    const MlpLayout::Layers layers = plain.Split(flat);
    at::Tensor expected = inputs;
    for (int i = 0; i < 3; ++i)
      expected = Activated(expected.mm(layers.weights[i][0]).add(layers.biases[i]),
                           activations.Of(i == 2));
    expected.mul(slope).sum().backward();

    const at::Tensor given = inputs.clone(), gradient = mlp.parameters().clone();
    if (folded) plain.basis(0).fold().Apply(SpanOf(inputs), given.data_ptr<float>());
    MlpPass pass(mlp, Products(portable));
    const double tolerance = type == at::kFloat ? 1e-5 : 2e-2;
    EXPECT_LT(Error(pass.Forward(given.to(type)), expected), tolerance);
    pass.Backward(slope, mlp.layout().Split(gradient));
    EXPECT_LT(Error(gradient, folded ? plain.ToOther(flat.grad()) : flat.grad()), tolerance);
  }
}

// A GPU's tied networks are not folded.
TEST_F(GradientTest, ATiedNetworkThatIsNotFoldedStaysSymmetricAndItsStateMovesToAFoldedOne) {
  for (const bool muon : {false, true}) {
    const MlpLayout plain = MlpLayout({14, 8, 6}, 6).Symmetric(MirrorOf(7), MirrorOf(6), false);
    Mlp whole(plain, at::TensorOptions(at::kFloat)),
        folded(plain.Other(), at::TensorOptions(at::kFloat));
    Optimizer optimizer(&whole, muon), other(&folded, muon);
    whole.Initialize(1, random_);
    optimizer.TieParameters();
    optimizer.SetRate(Scalar(0.01));
    for (int step = 0; step < 3; ++step) optimizer.Step(Normal(whole.parameters().sizes()), 1);
    EXPECT_LT(Error(Mirror(plain.Tie(), at::kCPU).Of(whole.parameters()), whole.parameters()),
              1e-6);
    v1::OptimizerState state;
    optimizer.Save(&state);
    ASSERT_THAT(other.Restore(state), IsOk());
    EXPECT_LT(Error(folded.layout().ToOther(folded.parameters()), whole.parameters()), 1e-6);
  }
}

TEST_F(GradientTest, TheLagWeightIsTheRatioOfLikelihoodsUpToItsCap) {
  const auto logs = [](const std::vector<float>& values) { return TensorOf(values).log(); };
  const at::Tensor weights = LagWeights(logs({0.1, 0.3, 0.9}), logs({0.4, 0.2, 0.1}), 2);
  EXPECT_THAT(SpanOf(weights), Pointwise(FloatNear(1e-6), {0.25, 1.5, 2.0}));
}

TEST_F(GradientTest, AClippedValueIsPulledOnlyWhileItIsTheWorse) {
  // All started at 0. The first has gone past the clip toward its return, and the second away from
  // it.
  const at::Tensor values = TensorOf(std::array{1.0F, -1.0F, 0.1F}), zeros = values.mul(0);
  const auto [gradient, loss] = SquaredValueLoss(values, zeros.add(2), zeros, zeros.add(1), 0.5, 3);
  EXPECT_THAT(SpanOf(gradient), Pointwise(FloatNear(1e-6), {0.0, -2.0, -1.266667}));
  EXPECT_NEAR(loss.item<double>(), 4.953333, 1e-5);  // Errors of 1.5, 3 and 1.9.
}

TEST_F(GradientTest, TheMirrorLossPullsTheImagesMeanTowardTheMirroredMean) {
  const at::Tensor means = TensorOf(std::array{1.0F, 2.0F, 5.0F, 0.0F}).view({2, 2}),
                   gradient = means.mul(0);
  // The mirror image of (1, 2) is (-2, -1).
  AddMirrorGradient(means, TensorOf(std::array{0.0F, -1.0F, -1.0F, 0.0F}).view({2, 2}), 0.5, 2,
                    gradient);
  EXPECT_THAT(SpanOf(gradient), ElementsAre(0, 0, 3.5, 0.5));
}

TEST_F(GradientTest, MuonKeepsAGradientsDirectionsAndEvensOutTheirSizes) {
  const at::Tensor left = std::get<0>(at::linalg_qr(Normal({25, 4}))),
                   right = std::get<0>(at::linalg_qr(Normal({4, 4})));
  const at::Tensor gradient = left.mul(TensorOf(std::array{20.0F, 5.0F, 2.0F, 1.0F})).mm(right.t()),
                   step = gradient.clone();
  Muon().Step(gradient, gradient.mul(0), step);
  // A fifth of the root of 25 is 1.
  const at::Tensor sizes = left.t().mm(step).mm(right);
  EXPECT_LT(Error(sizes, sizes.diagonal().diag()), 1e-4);
  const at::Tensor diagonal = sizes.diagonal().contiguous();
  EXPECT_THAT(SpanOf(diagonal), testing::Each(FloatNear(1, 0.35)));
}

TEST_F(GradientTest, ThePolicyLossAgrees) {
  const at::Tensor start = Normal({64, 4}), start_log_std = Normal({4}).mul(0.1),
                   actions = start.add(Normal({64, 4}));
  const PolicyTargets targets{actions, Normal({64}), start, start_log_std,
                              LogProbabilities(actions, start, start_log_std)};
  const at::Tensor means = Leaf(start.add(Normal({64, 4}), 0.15)),
                   log_std = Leaf(start_log_std.add(0.05));
  const auto density = [&](const at::Tensor& mean, const at::Tensor& std) {
    return actions.sub(mean).div(std).square().div(-2).exp().div(std).prod(1);
  };
  const at::Tensor ratios = density(means, log_std.exp()).div(density(start, start_log_std.exp()));
  const at::Tensor surrogate = ratios.mul(targets.advantages)
                                   .minimum(ratios.clamp(0.8, 1.2).mul(targets.advantages))
                                   .mean()
                                   .neg();
  surrogate.sub(log_std.sum(), 0.01).backward();

  const PolicyLoss loss(means.detach(), log_std.detach(), targets, 0.2, 64);
  EXPECT_LT(Error(loss.Surrogate(), surrogate), 1e-4);
  EXPECT_LT(Error(loss.MeansGradient(), means.grad()), 1e-4);
  EXPECT_LT(Error(loss.LogStdGradient(Scalar(0.01)), log_std.grad()), 1e-4);

  const at::Tensor by_means = start.clone(), by_log_std = start_log_std.clone(),
                   log_probabilities = Normal({64});
  const auto [fused_surrogate, kl] = FusedPolicyLoss(means.detach(), log_std.detach(), targets, 0.2,
                                                     64, 0.01, by_means, by_log_std);
  EXPECT_NEAR(fused_surrogate, surrogate.item<double>(), 1e-5);
  EXPECT_NEAR(kl, loss.Kl().item<double>(), 1e-6);
  EXPECT_LT(Error(by_means, means.grad()), 1e-4);
  EXPECT_LT(Error(by_log_std, log_std.grad()), 1e-4);
  WriteLogProbabilities(actions, start, start_log_std, log_probabilities);
  EXPECT_LT(Error(log_probabilities, density(start, start_log_std.exp()).log()), 1e-5);
}

TEST_F(GradientTest, TheKlOfTwoKnownGaussiansIsRight) {
  // From N(0, 1) to N(1, 2²) it is ln 2 - 1/4.
  const at::Tensor zero = TensorOf(std::array{0.0F}), one = zero.add(1);
  const PolicyTargets targets{zero.view({1, 1}), one, zero.view({1, 1}), zero, zero};
  EXPECT_NEAR(PolicyLoss(one.view({1, 1}), one.mul(2).log(), targets, 0.2, 1).Kl().item<double>(),
              0.443147, 1e-6);
}

TEST_F(GradientTest, TheValueAndMirrorLossesAgree) {
  const at::Tensor values = Leaf(Normal({40})), returns = Normal({40}), start = Normal({40});
  const at::Tensor valid = Normal({40}).gt(-1).to(at::kFloat),
                   clipped = start.add(values.sub(start).clamp(-0.5, 0.5));
  values.sub(returns)
      .square()
      .maximum(clipped.sub(returns).square().mul(0.99999))
      .mul(valid)
      .mean()
      .backward();
  EXPECT_LT(Error(SquaredValueLoss(values.detach(), returns, start, valid, 0.5, 40).gradient,
                  values.grad()),
            1e-4);

  const at::Tensor means = Leaf(Normal({6, 2, 3})), mirror = Normal({3, 3}),
                   gradient = means.new_zeros({12, 3});
  at::mse_loss(means.select(1, 1), means.select(1, 0).detach().mm(mirror)).mul(0.5).backward();
  AddMirrorGradient(means.detach().view({12, 3}), mirror, 0.5, 12, gradient);
  EXPECT_LT(Error(gradient, means.grad().view({12, 3})), 1e-5);
}

TEST_F(GradientTest, AdamClipsStepsByItsRateAndUndoesNan) {
  Mlp mlp({{1, 1}, 0}, at::TensorOptions(at::kFloat));
  Optimizer optimizer(&mlp);
  optimizer.SetRate(Scalar(0.01));
  optimizer.Step(TensorOf(std::array{30.0F, -40.0F}), 1);
  EXPECT_TRUE(optimizer.StayedFinite());
  optimizer.Mark();
  optimizer.Step(TensorOf(std::array{1.0F, NAN}), 1);
  optimizer.Step(TensorOf(std::array{1.0F, 1.0F}), 1);
  EXPECT_FALSE(optimizer.StayedFinite());
  optimizer.Undo();
  v1::OptimizerState state;
  optimizer.Save(&state);
  EXPECT_THAT(state.parameters(), Pointwise(FloatNear(1e-6), {-0.01, 0.01}));
  EXPECT_THAT(state.first_moments(), Pointwise(FloatNear(1e-6), {0.06, -0.08}));
  EXPECT_EQ(state.steps(), 1);
}

}  // namespace

}  // namespace stride
