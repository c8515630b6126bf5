// Each randomisation is checked by what it does to the robot, not by where it is stored.
#include "actor/env/simulation.h"

#include "actor/evaluation/walk_test.h"
#include "google/protobuf/text_format.h"
#include "tests/support.h"

namespace stride {

namespace {

constexpr int kKnee = 3;

class Rig {
 public:
  // `ranges` is a Randomization as text. Dropped from `height_m`, if that is given.
  explicit Rig(const std::string& ranges, double height_m = 0,
               const std::vector<std::string>& settings = {})
      : compiled_(Task("x2-published", settings)), simulation(compiled_->robot) {
    EXPECT_TRUE(
        google::protobuf::TextFormat::ParseFromString("friction {min: 1 max: 1}", &ranges_));
    EXPECT_TRUE(google::protobuf::TextFormat::MergeFromString(ranges, &ranges_));
    if (height_m > 0) episode_.set_start_height_m(height_m);
    for (int j = 0; j < 12; ++j) targets_rad[j] = simulation.robot().joints[j].rest_rad;
    Reset();
  }

  void Reset() { simulation.Reset(ranges_, episode_, random_, &state_); }
  const BodyState& Run(int steps) {
    for (int i = 0; i < steps; ++i) EXPECT_TRUE(simulation.Step(targets_rad));
    return simulation.truth();
  }
  // The momentum that gravity and the ground give in this time must add up.
  double WeightN() {
    Run(10);
    double sum_n = 0;
    for (int i = 0; i < 15; ++i)
      sum_n += Run(1).feet[0].force_world_n[2] + simulation.truth().feet[1].force_world_n[2];
    return sum_n / 15;
  }
  double KneeBendRad(double offset_rad, int steps) {
    targets_rad[kKnee] += offset_rad;
    return Run(steps).exact.joint_positions_rad[kKnee] - simulation.robot().joints[kKnee].rest_rad;
  }

 private:
  std::shared_ptr<const CompiledTask> compiled_;
  v1::Randomization ranges_;
  v1::Episode episode_;
  Random random_{1};
  v1::SimulationState state_;

 public:
  Simulation simulation;
  JointValues targets_rad{};
};

std::string Fixed(const std::string& key, double value) {
  return absl::StrCat(key, " {min: ", value, " max: ", value, "} ");
}

constexpr double kAloftM = 50;

TEST(SimulationTest, TheGroundCarriesTheWeightThatWasDrawn) {
  EXPECT_NEAR(Rig("").WeightN(), 41.97 * 9.81, 8);
  EXPECT_NEAR(Rig(Fixed("trunk_added_mass_kg", 8)).WeightN(), 49.97 * 9.81, 10);
  EXPECT_NEAR(Rig(Fixed("link_mass_factor", 1.5)).WeightN(), (25.32 + 1.5 * 16.65) * 9.81, 10);
}

TEST(SimulationTest, DrawsDoNotPileUpOverResets) {
  Rig rig(Fixed("trunk_added_mass_kg", 1) + Fixed("link_mass_factor", 1.01) +
          Fixed("trunk_com_offset_m", 0.01));
  const Vector3 first = rig.Run(20).position_world_m;
  for (int i = 0; i < 300; ++i) rig.Reset();
  EXPECT_EQ(rig.Run(20).position_world_m, first);
}

TEST(SimulationTest, FeetSlideOnLowFrictionWithEitherKindOfCollision) {
  for (const std::string collisions : {"all", "soles"}) {
    const auto slide_m = [&](double friction, double push_m_s) {
      Rig rig(Fixed("friction", friction), 0,
              {"physics.collisions=" + collisions, "episode.fall_tilt_deg=45"});
      const double start_m = rig.Run(5).feet[0].position_world_m[0];
      rig.simulation.Kick({push_m_s, 0, 0}, {});
      return rig.Run(5).feet[0].position_world_m[0] - start_m;
    };
    EXPECT_NEAR(slide_m(0.01, 0.5) - slide_m(0.01, 0), 0.05, 0.01);
    EXPECT_LT(slide_m(1.5, 0.5), 0.01);
  }
}

TEST(SimulationTest, ACentreOfMassToTheLeftLoadsTheLeftFoot) {
  const auto excess_n = [](const std::string& ranges) {
    Rig rig(ranges);
    const BodyState& truth = rig.Run(20);
    return truth.feet[0].force_world_n[2] - truth.feet[1].force_world_n[2];
  };
  EXPECT_NEAR(excess_n(""), 0, 5);
  EXPECT_GT(excess_n(Fixed("trunk_com_offset_m", 0.02)), 20);
  EXPECT_GT(excess_n(Fixed("link_com_offset_m", 0.02)), 12);
}

TEST(SimulationTest, SofterGroundGivesMoreAndBouncyGroundKicksHarder) {
  EXPECT_LT(Rig(Fixed("contact_compliance_s", 0.05)).Run(15).feet[0].clearance_m,
            Rig("").Run(15).feet[0].clearance_m - 0.001);
  const auto rebound_m_s = [](double restitution) {
    Rig rig(Fixed("restitution", restitution), 0.72);
    double fastest_m_s = 0;
    for (int i = 0; i < 10; ++i)
      fastest_m_s = std::max(fastest_m_s, rig.Run(1).feet[0].velocity_world_m_s[2]);
    return fastest_m_s;
  };
  EXPECT_GT(rebound_m_s(0.8), rebound_m_s(0) + 0.01);
}

TEST(SimulationTest, GainsAndStrengthChangeHowFastAJointFollows) {
  const auto bend_rad = [](const std::string& ranges) {
    return Rig(ranges, kAloftM).KneeBendRad(0.2, 1);
  };
  const double nominal_rad = bend_rad("");
  EXPECT_GT(bend_rad(Fixed("kp_factor", 1.3)), 1.2 * nominal_rad);
  EXPECT_LT(bend_rad(Fixed("kd_factor", 2)), 0.9 * nominal_rad);
  EXPECT_LT(bend_rad(Fixed("motor_strength_factor", 0.5)), 0.7 * nominal_rad);
}

TEST(SimulationTest, ActuationDelayShiftsTheResponse) {
  const auto bend_rad = [](double delay_ms, int steps) {
    return Rig(Fixed("actuation_delay_ms", delay_ms), kAloftM).KneeBendRad(0.2, steps);
  };
  EXPECT_NEAR(bend_rad(40, 2), 0, 1e-6);
  EXPECT_NEAR(bend_rad(40, 3), bend_rad(0, 1), 1e-6);
  EXPECT_LT(bend_rad(11, 1), bend_rad(10, 1));
  EXPECT_LT(bend_rad(10, 1), 0.5 * bend_rad(0, 1));
}

TEST(SimulationTest, DelayedSensorsReadThePast) {
  Rig rig(Fixed("sensor_delay_ms", 20), kAloftM);
  const double earlier_rad = rig.KneeBendRad(0.2, 1);
  EXPECT_GT(rig.KneeBendRad(0, 1), earlier_rad + 0.01);
  EXPECT_NEAR(rig.simulation.Sense().joint_positions_rad[kKnee], 0.5303 + earlier_rad, 1e-6);
}

TEST(SimulationTest, AnOffsetEncoderHoldsTheJointOffItsTarget) {
  Rig rig(Fixed("encoder_offset_rad", 0.05), kAloftM);
  EXPECT_NEAR(rig.KneeBendRad(0, 50), -0.05, 0.003);
  EXPECT_NEAR(rig.simulation.Sense().joint_positions_rad[kKnee], 0.5303, 0.003);
}

TEST(SimulationTest, ABiasedImuMisreadsARobotAtRest) {
  Rig rig(Fixed("gyro_bias_rad_s", 0.1) + Fixed("imu_tilt_bias_rad", 0.02));
  const SensorFrame& sensors = rig.simulation.Sense();
  EXPECT_THAT(sensors.angular_velocity_base_rad_s, Pointwise(DoubleNear(1e-6), {0.1, 0.1, 0.1}));
  EXPECT_THAT(sensors.world_from_base.Normalized().Down(),
              Pointwise(DoubleNear(1e-3), {0.02, -0.02, -1.0}));
}

TEST(SimulationTest, TheStartIsDrawnAndStandsOnTheGround) {
  const Rig rig(Fixed("start_joint_factor", 1.1) + Fixed("start_joint_offset_rad", 0.01) +
                Fixed("start_position_m", 3) + Fixed("start_velocity_m_s", 0.2) +
                Fixed("start_spin_rad_s", 0.3));
  const BodyState& truth = rig.simulation.truth();
  EXPECT_NEAR(truth.exact.joint_positions_rad[kKnee], 0.59333, 1e-9);
  EXPECT_EQ(truth.position_world_m[1], 3);
  EXPECT_NEAR(truth.velocity_base_m_s[0], 0.2, 1e-9);
  EXPECT_EQ(truth.exact.angular_velocity_base_rad_s[2], 0.3);
  EXPECT_NEAR(std::min(truth.feet[0].clearance_m, truth.feet[1].clearance_m), 0, 1e-9);
}

TEST(SimulationTest, MotorsKeepWithinTorqueAndSpeed) {
  const auto peaks = [](const std::string& setting) {
    Rig rig("", kAloftM, {setting});
    std::pair<double, double> peak;
    rig.targets_rad[kKnee] = 20;
    for (int i = 0; i < 5; ++i) {
      const BodyState& truth = rig.Run(1);
      peak = {std::max(peak.first, truth.torques_nm[kKnee]),
              std::max(peak.second, truth.exact.joint_velocities_rad_s[kKnee])};
    }
    return peak;
  };
  EXPECT_DOUBLE_EQ(peaks("control.torque_limit_factor=0.1").first, 12);
  EXPECT_THAT(peaks("control.full_torque_speed_fraction=0.5").second,
              AllOf(testing::Gt(10), testing::Le(11.936)));
}

absl::StatusOr<std::shared_ptr<const CompiledTask>> WithInModel(const std::string& elements) {
  v1::TaskBundle bundle = Task("x2-robust")->bundle;
  bundle.mutable_mjcf()->insert(bundle.mjcf().find("<worldbody>"), elements);
  return CompiledTask::Create(bundle);
}

TEST(SimulationTest, TheGroundTakesNothingFromTheRobotsDefaults) {
  const auto height_m = [](const CompiledTask& compiled) {
    Simulation simulation(compiled.test_robot);
    v1::SimulationState state;
    Random random(1);
    simulation.Reset(TestRandomization({}), {}, random, &state);
    for (int i = 0; i < 10; ++i) simulation.Step(simulation.robot().RestPose());
    return simulation.truth().position_world_m[2];
  };
  EXPECT_EQ(height_m(**WithInModel(R"(<default><geom solimp="0.1 0.2 0.1"/></default>)")),
            height_m(**WithInModel("")));
}

TEST(SimulationTest, AModelThatAnotherActorCouldNotRepeatIsRefused) {
  EXPECT_THAT(
      WithInModel(
          R"(<tendon><fixed range="0 1"><joint joint="left_knee_joint" coef="1"/></fixed></tendon>)"),
      FailsWith("<tendon>"));
  EXPECT_THAT(WithInModel(R"(<include file="arms.xml"/>)"), FailsWith("names another file"));
  EXPECT_THAT(WithInModel(R"(<!-- <include file="arms.xml"/> -->)"), IsOk());
}

TEST(SimulationTest, ALimpRobotLandsOnItsKneesAndTrunk) {
  Rig rig(Fixed("kp_factor", 0.001));
  bool legs = false, trunk = false;
  for (int i = 0; i < 250; ++i) {
    legs |= rig.Run(1).penalized_links_in_contact > 0;
    trunk |= rig.simulation.truth().trunk_on_ground;
  }
  EXPECT_TRUE(legs && trunk);
}

}  // namespace

}  // namespace stride
