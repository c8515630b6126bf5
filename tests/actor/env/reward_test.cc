#include "actor/env/rewards/reward.h"

#include <set>

#include "common/policy/inputs.h"
#include "google/protobuf/text_format.h"
#include "tests/support.h"

namespace stride {

namespace {

// One made-up step of the X2. Expected values are worked out by hand from these numbers.
class RewardTest : public testing::Test {
 protected:
  RewardTest() {
    step_.truth = &truth_;
    step_.joints = compiled_->robot->joints;
    step_.dt_s = 0.02;
    step_.rest_height_m = 0.65;
    step_.command = {0.5, 0, 0.2};
    step_.mean_velocity = {0.4, 0, 0.4};
    step_.phase = 0.75;  // The left foot is at the top of its swing.
    step_.stance_fraction = 0.5;
    step_.feet = {FootTimes{.air_s = 0.3}, FootTimes{.contact_s = 0.2, .landed_after_s = 0.3}};
    truth_.velocity_base_m_s = {0.3, 0.1, -0.2};
    truth_.velocity_yaw_m_s = {0.5, 0.5, 0};
    truth_.exact.angular_velocity_base_rad_s = {0.3, -0.4, 0.7};
    truth_.yaw_rate_world_rad_s = 1.2;
    truth_.down_base = {0.48, 0.64, -0.6};
    truth_.yaw_rad = kTwoPi / 2;
    truth_.height_m = 0.55;
    truth_.penalized_links_in_contact = 3;
    truth_.knees_world_m = {Vector3{0, 0.13, 0.3}, Vector3{0, -0.13, 0.4}};
    truth_.feet[0] = {{0, -0.05, 0}, {1, 0, 0}, {0, 0, 0}, -kTwoPi / 2 + 0.1, 0.13, 0.03};
    truth_.feet[1] = {{0.16, 0.07, 0}, {0.15, 0.2, 0.1}, {0, 0, 300}, kTwoPi / 2 - 0.2, 0.07, 0};
    JointValues& q = truth_.exact.joint_positions_rad;
    for (int j = 0; j < 12; ++j) step_.targets_rad[j] = q[j] = step_.joints[j].rest_rad;
    q[1] += 0.2;   // Left hip roll, outward.
    q[5] += 0.25;  // Left ankle roll, outward, and past 90% of its limit.
    q[7] += 0.1;   // Right hip roll, inward.
    q[9] += 0.3;   // Right knee.
    truth_.exact.joint_velocities_rad_s[0] = 2;
    truth_.exact.joint_velocities_rad_s[9] = -1;
    step_.previous_velocities_rad_s[0] = 1.9;
    truth_.torques_nm[0] = -3;
    truth_.torques_nm[9] = -4;
    step_.action[2] = 1;
    step_.previous_action[2] = -0.5;
    step_.targets_rad[3] = -0.2;

    step_.weight_n = 800;
    truth_.position_world_m = {1, 1, 0.6};
    truth_.feet[0].sole_world_m = {0.4, 0.15, 0.05};
    truth_.feet[1].sole_world_m = {0.1, 0, 0};
    step_.plan = {.soles_m = {Vector3{0.4, 0.15, 0.15}, Vector3{0.13, 0.04, 0}},
                  .headings_rad = {kTwoPi / 2, kTwoPi / 2 + 0.1},
                  .next = {{0.4, 0.2, 0.05}, kTwoPi / 6, true}};
    step_.from_reference = {{0.3, 0, 0.4}, {0, 1}, {2}, {0, 3}};
  }

  // For a task whose reward is this text.
  double Total(const std::string& text) {
    v1::Reward config;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &config));
    Diagnostics diagnostics;
    const Reward reward(config, &diagnostics);
    EXPECT_THAT(diagnostics.ToStatus(), IsOk());
    std::vector<double> sums(reward.size());
    return reward.Evaluate(step_, sums);
  }

  double Value(const std::string& name, const std::string& options = "") {
    return Total(absl::StrCat("clip_at_zero: false terms {key: '", name, "' value {weight: 50 ",
                              options, "}}"));
  }

  std::shared_ptr<const CompiledTask> compiled_ = Task("x2-published");
  BodyState truth_;
  StepSignals step_;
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
    EXPECT_NEAR(Value(name, options), value, 1e-5) << name << " " << options;
    tested.insert(name);
  }
  EXPECT_THAT(tested, testing::UnorderedElementsAreArray(NamesOf(TermKinds())));
}

TEST_F(RewardTest, ContactAgainstTheClockIsPunished) {
  step_.phase = 0.25;
  EXPECT_DOUBLE_EQ(Value("contact"), -2);
}

TEST_F(RewardTest, AnyTermCanBeShapedAndGated) {
  EXPECT_NEAR(Value("torques", "shape: SHAPE_NORM"), 5, 1e-9);
  EXPECT_NEAR(Value("torques", "shape: SHAPE_KERNEL shape_scale: 25"), 0.36788, 1e-5);
  EXPECT_NEAR(Value("torques", "shape: SHAPE_INDICATOR shape_scale: 24"), 1, 1e-9);
  EXPECT_NEAR(Value("torques", "cap: 7 upright_gate: true"), 6, 1e-9);
  EXPECT_EQ(Value("alive", "when: WHEN_STANDING"), 0);
  EXPECT_NEAR(Value("alive", "calm_gate_m_s: 0.5"), 0.81873, 1e-5);
  step_.command = {0.09, 0, 0};
  EXPECT_NEAR(Value("alive", "speed_gate: 0.5"), 0.75, 1e-9);
  EXPECT_NEAR(Value("alive", "speed_gate: 0.8"), 0.8, 1e-9);
  step_.command = {};
  EXPECT_EQ(Value("alive", "speed_gate: 0.8"), 0);
  EXPECT_EQ(Value("alive", "when: WHEN_MOVING"), 0);
  EXPECT_EQ(Value("alive", "when: WHEN_STANDING"), 1);
}

TEST_F(RewardTest, TheSumIsClippedBeforeTheTerminationTerm) {
  step_.fell = true;
  const std::string terms =
      "terms {key: 'torques' value {weight: -1}} terms {key: 'termination' value {weight: -200}}";
  EXPECT_NEAR(Total(terms), -4, 1e-9);
  EXPECT_NEAR(Total("scale: 2 clip_at_zero: false " + terms), -9, 1e-9);
}

}  // namespace

}  // namespace stride
