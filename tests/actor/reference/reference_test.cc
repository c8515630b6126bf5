#include "common/policy/reference.h"

#include "absl/strings/str_replace.h"
#include "actor/model/kinematics.h"
#include "actor/reference/compass_gait.h"
#include "gmock/gmock.h"
#include "tests/support.h"

namespace stride {
namespace {

TEST(CompassGaitTest, FindsTheKnownLimitCycle) {
  const CompassStep step =
      FindLimitCycle({.leg_m = 1, .leg_kg = 5, .hip_kg = 10, .slope_rad = 0.0525}).value();
  EXPECT_NEAR(step.duration_s, 0.7345, 1e-4);
  EXPECT_NEAR(step.length_m, 0.5359, 1e-4);
  EXPECT_NEAR(step.AnglesAt(0)[0], -0.2188, 1e-4);
}

TEST(CompassGaitTest, AShorterWalkerIsDynamicallySimilarAndASteepSlopeHasNoCycle) {
  const CompassStep step = FindLimitCycle({.leg_m = 0.25}).value();
  EXPECT_NEAR(step.duration_s, 0.7345 / 2, 1e-4);
  EXPECT_NEAR(step.length_m, 0.5359 / 4, 1e-4);
  EXPECT_THAT(FindLimitCycle({.slope_rad = 0.2}), FailsWith("no stable cycle"));
}

// The value of an input for a robot with these sensors.
std::vector<double> InputOf(const ControlPath& path, const std::string& name,
                            const SensorFrame& sensors, double speed_m_s, double phase) {
  PolicyStepper stepper(path);
  stepper.Reset(0, phase);
  stepper.SetCommand(0, {speed_m_s});
  stepper.sensors().Set(0, sensors, path.joints());
  ExpressionCompiler compiler;
  stepper.BindSignals(stepper.sensors(), &compiler);
  const ExpressionValue value = compiler.Builtin(name);
  std::vector<Lanes> rows(value.nodes.size());
  compiler.Output(value, rows);
  compiler.TakeProgram().Run();
  std::vector<double> numbers(rows.size());
  std::ranges::transform(rows, numbers.begin(), [](const Lanes& row) { return row[0]; });
  return numbers;
}

TEST(ReferenceTest, TheMappedGaitStepsAtEachSpeedAndClearsTheGround) {
  const auto compiled = Task("g1-passive");
  const v1::PolicyInterface& interface = compiled->path.interface();
  for (const double speed_m_s : {0.1, 0.33, 0.5}) {
    // For sensors that read zero, the errors are the reference's negative.
    const auto soles_m = [&](double phase) {
      return InputOf(compiled->path, "feet_error", {}, speed_m_s, phase);
    };
    EXPECT_NEAR(soles_m(0)[3] - soles_m(0)[0], speed_m_s * interface.period_base_s() / 2, 0.002);
    EXPECT_GT(soles_m(0.79)[5] - soles_m(0.79)[2], 0.035);
  }
}

TEST(ReferenceTest, ARobotInTheReferencePoseHasNoError) {
  const auto compiled = Task("g1-passive");
  Kinematics kinematics(*compiled->test_robot);
  SensorFrame sensors;
  sensors.world_from_base = {1, 0, 0, 2};
  const auto errors = [&](const std::string& name) {
    return InputOf(compiled->path, name, sensors, 0.3, 0.2);
  };
  std::ranges::transform(errors("joint_pos_error"), sensors.joint_positions_rad.begin(),
                         std::negate());
  kinematics.Pose(sensors.joint_positions_rad);
  sensors.body_points = kinematics.Points();
  EXPECT_THAT(errors("com_error"), testing::Each(DoubleNear(0, 1e-5)));
  EXPECT_THAT(errors("feet_error"), testing::Each(DoubleNear(0, 1e-5)));
  sensors.linear_velocity_base_m_s = Vector3{};
  sensors.body_points.reset();
  EXPECT_THAT(compiled->path.MissingEstimate(sensors), HasSubstr("com_base_m"));
}

class ReferenceFileTest : public testing::Test {
 protected:
  // The knees take turns at 0.3 and 0.9 rad.
  absl::StatusOr<std::shared_ptr<const CompiledTask>> Load(
      std::initializer_list<std::pair<std::string_view, std::string_view>> edits) {
    std::string csv = "speed,phase";
    for (const auto g1 = Task("g1-walk"); const v1::Joint& joint : g1->bundle.robot().joints())
      csv += "," + joint.name();
    csv += "\n0.3,0.25,0,0,0,0.3,0,0,0,0,0,0.9,0,0\n0.3,0.75,0,0,0,0.9,0,0,0,0,0,0.3,0,0\n";
    folder_.Write("gait.csv", absl::StrReplaceAll(csv, edits));
    return TryTask(folder_.Write(
        "t.yaml", "extend: g1-passive\nreference: {file: gait.csv, compass_slope_rad: null}\n"));
  }

  TemporaryFolder folder_;
};

TEST_F(ReferenceFileTest, ItIsInterpolatedAndTravelsInThePolicyFile) {
  const auto policy =
      Policy::Parse(RandomPolicy(*Load({{",", ";"}, {".", ","}, {"\n", "\r\n"}}).value())->bytes())
          .value();
  EXPECT_NEAR(InputOf(policy->path(), "joint_pos_error", {}, 0.3, 0.5)[3], -0.6, 1e-6);
  EXPECT_NEAR(InputOf(policy->path(), "joint_vel_error", {}, 0.3, 0.5)[3],
              -1.2 / policy->interface().period_base_s(), 1e-4);
}

TEST_F(ReferenceFileTest, AMistakeGetsItsLineAndCause) {
  EXPECT_THAT(Load({{"0.9", "51"}}),
              FailsWith("gait.csv:2", "right_knee_joint", "outside its range"));
  EXPECT_THAT(Load({{"0.75", "0.25"}}), FailsWith("gait.csv:3", "twice"));
  EXPECT_THAT(Load({{"left_knee", "knee"}}), FailsWith("gait.csv:1", "left_knee_joint"));
  EXPECT_THAT(Load({{"0.9,0,0\n", "0.3,0,0\n"}}), FailsWith("mirror"));
}

}  // namespace
}  // namespace stride
