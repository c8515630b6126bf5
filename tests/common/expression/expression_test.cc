#include "common/expression/compiler.h"
#include "common/lanes/float16.h"
#include "common/lanes/lane_random.h"
#include "tests/fuzz/expressions.h"
#include "tests/instruction_sets.h"
#include "tests/support.h"

namespace stride {

namespace {

class ExpressionTest : public OnInstructionSet {
 protected:
  ExpressionTest() {
    compiler_.Bind("x", rows_[0]);
    compiler_.Bind("v", rows_);
    compiler_.Bind("feet", compiler_.Rows(std::span(rows_).last(2)));
    SetLane(rows_, kLane, Vector3{0.5, 3, -4});
  }

  std::vector<float> Run(const std::string& text) {
    const ExpressionValue value = compiler_.Builtin(text);
    std::vector<Lanes> out(value.nodes.size());
    compiler_.Output(value, out);
    compiler_.TakeProgram().Run();
    std::vector<float> numbers(out.size());
    std::ranges::transform(out, numbers.begin(), [](const Lanes& row) { return row[kLane]; });
    return numbers;
  }

  static constexpr int kLane = 13;
  Lanes3 rows_;
  ExpressionCompiler compiler_;
};
STRIDE_ON_EVERY_INSTRUCTION_SET(ExpressionTest);

TEST_P(ExpressionTest, GivesValuesWorkedOutByHand) {
  for (const auto& [text, expected] : std::vector<std::pair<std::string, std::vector<float>>>{
           {"1 + 2 * x - 6 / x / 4", {-1}},
           {"-x^2 + 2^-1 + x^0", {1.25}},
           {"list(v.z^-2, .5, tanh(x), acos(x), sign(v.z), length(feet), x[0])",
            {0.0625, 0.5, 0.462117, 1.047198, -1, 5, 0.5}},
           {"x^2.5", {0.176777}},
           {"(0 * x)^1.5 + (x - 0.5)^1.5", {0}},
           {"x < 1 and not x == 0.5 or x >= 3", {0}},
           {"list(x <= 0.5, x != 0.5, x > 0, not x)", {1, 0, 1, 0}},
           {"list(sqrt(x), exp(x), log(x), exp(-1000 * x))", {0.707107, 1.648721, -0.693147, 0}},
           {"list(sin(x), cos(x), tan(x), asin(x), atan2(v.y, v.z))",
            {0.479426, 0.877583, 0.546302, 0.523599, 2.498092}},
           {"list(norm(v.yz), sum(v), min(v), max(abs(v)), mean(feet), floor(-x))",
            {5, -0.5, -4, 4, -0.5, -1}},
           {"list(wrap(v.z), smoothstep(x), excess(v.y, 0, 1), clamp(v.z, -1, 1))",
            {2.283185, 0.5, 2, -1}},
           {"vec(feet, x) * vec(1, 2)", {3, 1, -4, 1}},
           {"list(feet[1], feet[list(1, 0)], sum(feet[list(0, 0)]))", {-4, 3, 0}},
           {"if(feet > 0, v.xy, 7)", {0.5, 3, 7, 7}},
           // A quarter turn to the left.
           {"rotate(vec(0, 0, 1, 1) * sqrt(x), v)", {-3, 0.5, -4}},
           {"list(x * x, x * x, x)", {0.25, 0.25, 0.5}}}) {
    EXPECT_THAT(Run(text), Pointwise(FloatNear(2e-6), expected)) << text;
  }
}

TEST_P(ExpressionTest, AMistakeGetsItsColumn) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"x + y", "column 5: unknown signal 'y'"},
           {"(x + 1", "column 7: expected `)`"},
           {"x 1", "column 3: expected an operator"},
           {"v * v.xy", "column 3: the sizes do not match"},
           {"1 + sin(x, x)", "column 5: no function 'sin' takes 2"},
           {"v.w", "expected letters of `xyz`"},
           {"feet[x]", "an index is a constant"},
           {"feet[2]", "below 2"}}) {
    EXPECT_THAT(compiler_.Compile(text), FailsWith(message)) << text;
  }
}

TEST_P(ExpressionTest, WhatIsPastALimitIsRefused) {
  const auto repeated = [](std::string_view piece, int count) {
    return absl::StrJoin(std::vector(count, piece), "");
  };
  EXPECT_THAT(compiler_.Compile(repeated("(", 32) + "x" + repeated(")", 32)), IsOk());
  for (const char* opening : {"(", "-", "not ", "abs(", "feet[", "x^"})
    EXPECT_THAT(compiler_.Compile(repeated(opening, 500) + "x"), FailsWith("at most 32 deep"))
        << opening;
  EXPECT_THAT(compiler_.Compile("x" + repeated("+x", 2000)), FailsWith("at most 4000 characters"));
  const std::string wide = "vec(v" + repeated(",v", 9) + ")",
                    tall = "list(feet" + repeated(",feet", 15) + ")";
  EXPECT_THAT(compiler_.Compile(wide + "*list(feet," + tall + "," + tall + ")"),
              FailsWith("at most 1024 numbers"));
  std::vector<Lanes> many(1000);
  compiler_.Bind("many", compiler_.Rows(many));
  EXPECT_THAT(compiler_.Compile("many" + repeated("*x", 30)),
              FailsWith("at most 20000 operations"));
}

TEST_P(ExpressionTest, AnyTextCompilesOrGetsAColumnWithinIt) {
  Random random(17);
  int compiled = 0;
  for (int i = 0; i < 3000; ++i) {
    std::string bytes(1 + random.Below(12), ' ');
    for (char& byte : bytes) byte = static_cast<char>(random.Below(256));
    const std::optional<bool> compiles = TryExpression(TextOfPieces(bytes));
    ASSERT_TRUE(compiles.has_value()) << TextOfPieces(bytes);
    compiled += *compiles;
  }
  EXPECT_GT(compiled, 30);
}

class Float16Test : public OnInstructionSet {};
STRIDE_ON_EVERY_INSTRUCTION_SET(Float16Test);

TEST_P(Float16Test, KeepsElevenBitsHoldsWhatIsTooLargeAndLeavesNan) {
  google::protobuf::RepeatedField<float> values;
  for (int i = 0; i < 16; ++i) values.Add(i);
  for (const float value : {2049.2F, -0.1F, 1e6F, NAN, -1e9F}) values.Add(value);
  std::string bytes;
  MoveToFloat16(&values, &bytes);
  EXPECT_TRUE(values.empty() && bytes.size() == 42);
  FromFloat16(bytes, &values);
  EXPECT_THAT(View(values).last(6),
              ElementsAre(15, 2050, -0.0999755859375, 65504, testing::IsNan(), -65504));
}

class LaneRandomTest : public OnInstructionSet {};
STRIDE_ON_EVERY_INSTRUCTION_SET(LaneRandomTest);

TEST_P(LaneRandomTest, DrawsHaveTheirDistributionAndAreUncorrelated) {
  constexpr int kSteps = 4000;
  LaneRandom random;
  for (int lane = 0; lane < kLanes; ++lane) random.Seed(lane, lane, 0);
  std::vector<Lanes> normal(3), uniform(2);
  // Each is a product whose mean is known.
  std::array<double, 9> means{};
  for (int step = 0; step < kSteps; ++step, random.NextStep()) {
    const Lanes earlier = normal[0];
    random.FillNormal(Stream::kActionNoise, normal);
    random.FillUniform(Stream::kInputNoise, std::array{3.0F, 0.0F}, uniform);
    for (int lane = 0; lane < kLanes; ++lane) {
      const double a = normal[0][lane], u = uniform[0][lane];
      const std::array products{a,
                                a * a,
                                a * normal[1][lane],
                                a * normal[2][lane],
                                a * normal[0][(lane + 1) % kLanes],
                                a * earlier[lane],
                                a * u / 3,
                                u * u / 3,
                                std::abs(a) > 2 ? 10.0 : 0.0};
      for (size_t i = 0; i < means.size(); ++i) means[i] += products[i] / (kSteps * kLanes);
      ASSERT_TRUE(std::abs(u) < 3 && uniform[1][lane] == 0);
    }
  }
  EXPECT_THAT(means, Pointwise(DoubleNear(0.025), {0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.455}));
}

}  // namespace

}  // namespace stride
