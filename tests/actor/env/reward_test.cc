#include "actor/env/rewards/reward.h"

#include <set>

#include "actor/env/environment.h"
#include "google/protobuf/text_format.h"
#include "tests/support.h"

namespace stride {

namespace {

// One made-up step of the X2. Expected values are worked out by hand from these numbers.
class RewardTest : public testing::Test {
 protected:
  // For a task whose reward is this text.
  double Total(const std::string& text) {
    v1::Reward config;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &config));
    Diagnostics diagnostics;
    config = ResolveReward(config, &diagnostics);
    EXPECT_THAT(diagnostics.ToStatus(), IsOk());
    ExpressionCompiler signals = environment_.Signals();
    // 1 for one joint, and 0 for the others.
    signals.Define("only(j)", "list(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11) == j");
    for (const auto& [name, value] : step_) signals.Bind(name, signals.Builtin(value));
    Reward reward(config, &signals);
    reward.Evaluate();
    return reward.total()[0];
  }

  double Value(const std::string& name, const std::string& options = "") {
    return Total(absl::StrCat("clip_at_zero: false terms {key: '", name, "' value {weight: 50 ",
                              options, "}}"));
  }

  Environment environment_{Task("x2-published")};
  std::map<std::string, std::string> step_ = {
      {"rest_height", "0.65"},
      {"command", "vec(0.5, 0, 0.2)"},
      {"mean_velocity", "vec(0.4, 0, 0.4)"},
      {"phase", "0.75"},  // The left foot is at the top of its swing.
      {"stance_fraction", "0.5"},
      {"air_time", "list(0.3, 0)"},
      {"contact_time", "list(0, 0.2)"},
      {"landed_after", "list(0, 0.3)"},
      {"base_quat", "vec(0, 0, 0, 1)"},
      {"base_lin_vel", "vec(0.3, 0.1, -0.2)"},
      {"base_lin_vel_yaw", "vec(0.5, 0.5, 0)"},
      {"base_ang_vel", "vec(0.3, -0.4, 0.7)"},
      {"base_ang_vel_world", "vec(0, 0, 1.2)"},
      {"projected_gravity", "vec(0.48, 0.64, -0.6)"},
      {"base_yaw", "pi"},
      {"base_height", "0.55"},
      {"penalized_contacts", "3"},
      {"knee_pos", "list(vec(0, 0.13, 0.3), vec(0, -0.13, 0.4))"},
      {"foot_pos", "list(vec(0, -0.05, 0), vec(0.16, 0.07, 0))"},
      {"foot_vel", "list(vec(1, 0, 0), vec(0.15, 0.2, 0.1))"},
      {"foot_force", "list(vec(0, 0, 0), vec(0, 0, 300))"},
      {"foot_yaw", "list(0.1 - pi, pi - 0.2)"},
      {"foot_frame_height", "list(0.13, 0.07)"},
      {"feet_height", "list(0.03, 0)"},
      // The left hip and ankle roll outward, the ankle past 90% of its limit. The right hip rolls
      // inward, and the right knee bends.
      {"joint_angle", "rest_pose + 0.2 * only(1) + 0.25 * only(5) + 0.1 * only(7) + 0.3 * only(9)"},
      {"mirror_angle",
       "rest_pose + 0.2 * only(7) + 0.25 * only(11) + 0.1 * only(1) + 0.3 * only(3)"},
      {"joint_vel", "2 * only(0) - only(9)"},
      {"previous_joint_vel", "1.9 * only(0)"},
      {"joint_torque", "-3 * only(0) - 4 * only(9)"},
      {"actions", "only(2)"},
      {"previous_actions", "-0.5 * only(2)"},
      {"joint_target", "if(only(3), -0.2, rest_pose)"},
      {"weight", "800"},
      {"base_pos", "vec(1, 1, 0.6)"},
      {"sole_pos", "list(vec(0.4, 0.15, 0.05), vec(0.1, 0, 0))"},
      {"sole_target", "list(vec(0.4, 0.15, 0.15), vec(0.13, 0.04, 0))"},
      {"heading_target", "list(pi, pi + 0.1)"},
      {"footstep_pos", "list(vec(0.4, 0.2, 0.05), vec(0, 0, 0))"},
      {"footstep_heading", "list(pi / 3, 0)"},
      {"com_error", "vec(0.3, 0, 0.4)"},
      {"feet_error", "list(vec(0, 1, 0), vec(0, 0, 0))"},
      {"joint_pos_error", "2 * only(0)"},
      {"joint_vel_error", "3 * only(1)"}};
};

TEST_F(RewardTest, EveryTermHasItsHandComputedValue) {
  struct Case {
    std::string name, options;
    double value;
  };
  const std::vector<Case> cases = {{"tracking_lin_vel", "", 0.53563},
                                   {"tracking_lin_vel", "std: 0.5 frame: FRAME_YAW", 0.36788},
                                   {"tracking_lin_vel", "std: 0.3 factor: 1", 0.36788},
                                   {"tracking_ang_vel", "std: 0.5", 0.36788},
                                   {"tracking_ang_vel", "std: 0.5 factor: 1", 0.13534},
                                   {"tracking_ang_vel", "std: 0.5 frame: FRAME_YAW", 0.01832},
                                   {"tracking_mean_lin_vel", "", 0.36788},
                                   {"tracking_mean_ang_vel", "", 0.01832},
                                   {"lin_vel_z", "", 0.04},
                                   {"ang_vel_xy", "", 0.25},
                                   {"orientation", "", 0.64},
                                   {"upright", "", 0.85714},
                                   {"base_height", "", 0.01},
                                   {"base_height", "target: 0.62", 0.0049},
                                   {"collision", "", 3},
                                   {"alive", "", 1},
                                   {"termination", "", 0},
                                   {"dof_acc", "", 2525},
                                   {"dof_vel", "", 5},
                                   {"dof_vel", "roles: JOINT_ROLE_KNEE", 1},
                                   {"dof_pos_limits", "", 0.0002},
                                   {"dof_pos_limits", "power: 1", 0.0142},
                                   {"dof_pos_limits", "factor: 1", 0},
                                   {"target_limits", "", 0.2},
                                   {"hip_pos", "", 0.05},
                                   {"ankle_pos", "", 0.0625},
                                   {"joint_deviation", "", 0.85},
                                   {"stand_still", "", 0},
                                   {"stand_still", "threshold: 0.6", 0.85},
                                   {"joint_pos_penalty", "", 0.45},
                                   {"joint_pos_penalty", "threshold: 0.6", 2.25},
                                   {"action_rate", "", 2.25},
                                   {"torques", "", 25},
                                   {"joint_power", "", 10},
                                   {"roll_outward", "", 0.10652},
                                   {"joint_mirror", "", 0.1625},
                                   {"joint_mirror", "mirror_signs: true", 0.2425},
                                   {"joint_pos", "", 0.19340},
                                   {"feet_air_time", "", -0.08},
                                   {"feet_swing_height", "", 0.0009},
                                   {"feet_arc", "", 0.68394},
                                   {"swing_height", "", 0.65},
                                   {"swing_load", "", 1},
                                   {"contact", "", 2},
                                   {"feet_planted", "", 1},
                                   {"contact_no_vel", "", 0.0725},
                                   {"foot_slip", "", 0.5},
                                   {"feet_lateral_deviation", "", 0.05},
                                   {"gait", "", 0.90484},
                                   {"gait", "target: 0.05", 0.97531},
                                   {"gait", "threshold: 0.6", 0},
                                   {"feet_distance", "", 1},
                                   {"feet_distance", "bounds {min: 0.22 max: 0.5}", 0.56767},
                                   {"knee_distance", "", 0.68394},
                                   {"feet_crossing", "", 0.03},
                                   {"single_stance", "", 0.2},
                                   {"single_stance", "target: 0.1", 0.1},
                                   {"single_stance", "threshold: 0.25", 0},
                                   {"periodic_force", "", 0.70711},
                                   {"periodic_speed", "", 0},
                                   {"periodic_speed", "speed_threshold: 2", 0.32326},
                                   {"swing_foot", "", 0.36788},
                                   {"stance_foot", "", 0.60653},
                                   {"feet_heading", "", 0.1},
                                   {"step_hit", "", 0.81873},
                                   {"step_hit", "threshold: 0.04", 0},
                                   {"step_progress", "", 0.60653},
                                   {"root_heading", "", 0.08208},
                                   {"mimic_com", "", 0.60653},
                                   {"mimic_feet", "", 0.36788},
                                   {"mimic_joint_pos", "", 0.13534},
                                   {"mimic_joint_vel", "std: 3", 0.36788}};
  std::set<std::string> tested;
  for (const auto& [name, options, value] : cases) {
    EXPECT_NEAR(Value(name, options), value, 1e-5 + 1e-6 * value) << name << " " << options;
    tested.insert(name);
  }
  EXPECT_THAT(tested, testing::UnorderedElementsAreArray(NamesOf(TermKinds())));
}

TEST_F(RewardTest, ASwingingFootsLoadCostsInProportion) {
  step_["weight"] = "400";
  step_["foot_force"] = "list(vec(0, 0, 70), vec(0, 0, 300))";
  EXPECT_FLOAT_EQ(Value("swing_load"), 0.75);
}

TEST_F(RewardTest, ContactAgainstTheClockIsPunished) {
  step_["phase"] = "0.25";
  EXPECT_FLOAT_EQ(Value("contact"), -2);
}

TEST_F(RewardTest, AnyTermCanBeShapedAndGated) {
  EXPECT_NEAR(Value("torques", "shape: SHAPE_NORM"), 5, 1e-5);
  EXPECT_NEAR(Value("torques", "shape: SHAPE_KERNEL shape_scale: 25"), 0.36788, 1e-5);
  EXPECT_NEAR(Value("torques", "shape: SHAPE_INDICATOR shape_scale: 24"), 1, 1e-5);
  EXPECT_NEAR(Value("torques", "cap: 7 upright_gate: true"), 6, 1e-5);
  EXPECT_EQ(Value("alive", "when: WHEN_STANDING"), 0);
  EXPECT_NEAR(Value("alive", "calm_gate_m_s: 0.5"), 0.81873, 1e-5);
  step_["command"] = "vec(0.09, 0, 0)";
  EXPECT_NEAR(Value("alive", "speed_gate: 0.5"), 0.75, 1e-5);
  EXPECT_NEAR(Value("alive", "speed_gate: 0.8"), 0.8, 1e-5);
  step_["command"] = "vec(0, 0, 0)";
  EXPECT_EQ(Value("alive", "speed_gate: 0.8"), 0);
  EXPECT_EQ(Value("alive", "when: WHEN_MOVING"), 0);
  EXPECT_EQ(Value("alive", "when: WHEN_STANDING"), 1);
}

TEST_F(RewardTest, TheSumIsClippedBeforeTheTerminationTerm) {
  step_["fell"] = "1";
  const std::string terms =
      "terms {key: 'torques' value {weight: -1}} terms {key: 'termination' value {weight: -200}}";
  EXPECT_NEAR(Total(terms), -4, 1e-5);
  EXPECT_NEAR(Total("scale: 2 clip_at_zero: false " + terms), -9, 1e-5);
}

}  // namespace

}  // namespace stride
