// The hand-written backward pass, against LibTorch's autograd.
#include <ATen/ops/elu.h>
#include <ATen/ops/mse_loss.h>
#include <ATen/ops/scalar_tensor.h>

#include "learner/nn/loss.h"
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

TEST_F(GradientTest, TheNetworksBackwardPassAgreesInEveryPrecisionAndPath) {
  for (const auto& [type, portable, tolerance] : {std::tuple{at::kFloat, false, 1e-5},
                                                  {at::kFloat, true, 1e-5},
                                                  {at::kBFloat16, true, 2e-2},
                                                  {at::kBFloat16, false, 2e-2}}) {
    if (type == at::kBFloat16 && !portable && !__builtin_cpu_supports("avx512bw")) continue;
    Mlp mlp({21, 34, 18, 5}, 0, at::TensorOptions(type));
    mlp.parameters().copy_(Normal(mlp.parameters().sizes()).mul(0.2));
    mlp.Refresh();
    const at::Tensor inputs = Normal({37, 21}), slope = Normal({37, 5}),
                     flat = Leaf(mlp.parameters());
    const Mlp::Layers layers = mlp.Split(flat);
    at::Tensor outputs = inputs;
    for (int i = 0; i < 3; ++i)
      outputs = (i == 0 ? outputs : at::elu(outputs)).mm(layers.weights[i]).add(layers.biases[i]);
    outputs.mul(slope).sum().backward();

    MlpPass pass(mlp, Products(portable));
    EXPECT_LT(Error(pass.Forward(inputs.to(type)), outputs), tolerance);
    pass.Backward(slope);
    EXPECT_LT(Error(pass.gradient(), flat.grad()), tolerance);
  }
}

TEST_F(GradientTest, TheOtherActivationsAgree) {
  for (const int variant : {0, 1, 2, 3}) {
    const bool portable = variant % 2 == 1;
    const Activation hidden = variant < 2 ? Activation::kRelu : Activation::kTanh;
    Mlp mlp({21, 34, 5}, 0, at::TensorOptions(at::kFloat), {hidden, Activation::kTanh});
    mlp.parameters().copy_(Normal(mlp.parameters().sizes()).mul(0.2));
    mlp.Refresh();
    const at::Tensor inputs = Normal({37, 21}), slope = Normal({37, 5}),
                     flat = Leaf(mlp.parameters());
    const auto [weights, biases, extras] = mlp.Split(flat);
    const at::Tensor sums = inputs.mm(weights[0]).add(biases[0]);
    const at::Tensor outputs = (hidden == Activation::kRelu ? sums.relu() : sums.tanh())
                                   .mm(weights[1])
                                   .add(biases[1])
                                   .tanh();
    outputs.mul(slope).sum().backward();

    MlpPass pass(mlp, Products(portable));
    EXPECT_LT(Error(pass.Forward(inputs), outputs), 1e-5);
    pass.Backward(slope);
    EXPECT_LT(Error(pass.gradient(), flat.grad()), 1e-5);
  }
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
  Mlp mlp({1, 1}, 0, at::TensorOptions(at::kFloat));
  Optimizer optimizer(&mlp, {});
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
