#include "common/base/numbers.h"
#include "common/base/random.h"
#include "tests/instruction_sets.h"
#include "tests/support.h"

namespace stride {

namespace {

class DenseLayerTest : public OnInstructionSet {};
STRIDE_ON_EVERY_INSTRUCTION_SET(DenseLayerTest);

TEST_P(DenseLayerTest, MatchesDoublePrecisionAtAnyShapeAndRowByRow) {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const int rows = 1 + random.Below(110), in = 1 + random.Below(40), out = 1 + random.Below(70);
    std::vector<float> x(rows * in), w(in * out), b(out), y(rows * out), alone(out);
    for (auto* values : {&x, &w, &b}) random.FillNormal(*values);
    DenseLayer layer;
    layer.Load(w, b,
               std::array{Activation::kNone, Activation::kElu, Activation::kRelu,
                          Activation::kTanh}[trial % 4]);
    layer.Apply(x.data(), rows, y.data());
    const int row = random.Below(rows);
    layer.Apply(&x[row * in], 1, alone.data());
    for (int j = 0; j < out; ++j) {
      double sum = b[j];
      for (int k = 0; k < in; ++k) sum += static_cast<double>(x[row * in + k]) * w[k * out + j];
      const std::array expected{sum, sum < 0 ? std::expm1(sum) : sum, std::max(sum, 0.0),
                                std::tanh(sum)};
      ASSERT_NEAR(y[row * out + j], expected[trial % 4], 2e-5);
      ASSERT_EQ(y[row * out + j], alone[j]);
    }
  }
}

TEST(ControlPathTest, BuildsTheFrameAndHistory) {
  const auto compiled = Task("x2-published", {"observation.history=3"});
  const ControlPath& path = compiled->path;
  SensorFrame sensors;
  // Facing left, and pitched 60 degrees nose down.
  sensors.world_from_base = Quaternion{1, 0, 0, 1} * Quaternion{std::sqrt(3.0), 0, 1, 0};
  sensors.angular_velocity_base_rad_s = {4, 8, 12};
  sensors.joint_positions_rad[3] = 1.5303;
  sensors.joint_velocities_rad_s[11] = 10;
  const Command command{0.3, 0.4, 2};
  PolicyRunner runner(path, nullptr);
  runner.Decide(sensors, command);
  const std::span<const float> history = runner.stepper().history(0);
  const std::vector<float> first(history.begin(), history.begin() + 47);
  EXPECT_THAT(std::span(first).first(9),
              Pointwise(FloatNear(1e-5), {1.0, 2.0, 3.0, 0.866025, 0.0, -0.5, 0.6, 0.8, 0.5}));
  EXPECT_THAT((std::vector{first[9], first[12], first[32], first[45], first[46]}),
              Pointwise(FloatNear(1e-5), {0.248, 1.0, 0.5, 0.0, 1.0}));

  EXPECT_NEAR(runner.Act(std::vector<float>(12, 2))[3], 0.9303, 1e-6);
  EXPECT_NEAR(0.02 / runner.phase(), 0.554197, 1e-6);
  runner.Decide(sensors, command);
  EXPECT_THAT(Row(history, 1, 47), testing::ElementsAreArray(first));
  EXPECT_EQ(history[2 * 47 + 33], 2);
}

TEST(ControlPathTest, FootstepsKeepTheirMillimetresFarFromTheOrigin) {
  const auto policy = RandomPolicy(*Task("jvrc1-footsteps"));
  const auto targets_rad = [&](double far_m) {
    SensorFrame sensors;
    sensors.position_world_m = {far_m, -far_m, 0.8};
    return policy->Runner().Step(
        sensors, {.footsteps = {Footstep{{far_m + 0.201, -far_m + 0.103, 0}, 0, true}}});
  };
  EXPECT_THAT(targets_rad(5e5), Pointwise(DoubleNear(1e-6), targets_rad(0)));
}

TEST(PolicyFileTest, AnyTruncationOrFlippedBitIsRefused) {
  const std::string bytes = RandomPolicy(*Task("x2-walk"))->bytes();
  ASSERT_THAT(Policy::Parse(bytes), IsOk());
  Random random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const size_t place = trial < 60 ? trial : random.Below(bytes.size());
    EXPECT_THAT(Policy::Parse(bytes.substr(0, place)), Not(IsOk()));
    std::string flipped = bytes;
    flipped[place] ^= 1 << random.Below(8);
    EXPECT_THAT(Policy::Parse(flipped), Not(IsOk())) << place;
  }
}

TEST(PolicyFileTest, EachKindOfDamageIsNamed) {
  const auto policy = RandomPolicy(*Task("x2-walk"));
  EXPECT_THAT(Policy::Parse(policy->bytes().substr(0, 1000)), FailsWith("truncated"));
  EXPECT_THAT(Policy::Parse(Seal({"", kPolicyFile.magic, 99, 0}, policy->description())),
              FailsWith("format", "99"));
  const TemporaryFolder folder;
  std::filesystem::resize_file(folder.Write("big.policy", policy->bytes()),
                               kPolicyFile.max_bytes + 1);
  EXPECT_THAT(Policy::Load(folder.path() / "big.policy"), FailsWith("big.policy", "limit"));

  v1::Policy edited = policy->description();
  edited.mutable_interface()->mutable_inputs()->SwapElements(0, 1);
  EXPECT_THAT(Policy::Parse(Seal(kPolicyFile, edited)), FailsWith("self-test"));
  edited.mutable_network()->mutable_layers(0)->set_weights(5, NAN);
  EXPECT_THAT(Policy::Parse(Seal(kPolicyFile, edited)), FailsWith("layer 0"));
}

}  // namespace

}  // namespace stride
