// Each randomisation is checked by what it does to the robot, not by where it is stored.
#include "actor/env/simulation.h"

#include "tests/actor/rig.h"

namespace stride {

namespace {

constexpr int kKnee = 3;
constexpr double kAloftM = 50;

class SimulationTest : public testing::TestWithParam<v1::Engine> {
 protected:
  static Rig X2(const std::string& ranges, double height_m = 0,
                const std::vector<std::string>& settings = {}) {
    return {Task("x2-published", settings)->robot, GetParam(), ranges, height_m};
  }
};
STRIDE_ON_BOTH_ENGINES(SimulationTest);

// The momentum that gravity and the ground give in this time must add up.
double WeightN(Rig rig) {
  rig.Run(10);
  double sum_n = 0;
  for (int i = 0; i < 15; ++i) {
    for (const FootState& foot : rig.Run(1).feet) sum_n += foot.force_world_n[2];
  }
  return sum_n / 15;
}

double KneeBendRad(auto&& rig, double offset_rad, int steps) {
  rig.targets_rad[kKnee] += offset_rad;
  return rig.Run(steps).exact.joint_positions_rad[kKnee] -
         rig.simulation.robot().joints[kKnee].rest_rad;
}

TEST_P(SimulationTest, TheGroundCarriesTheWeightThatWasDrawn) {
  EXPECT_NEAR(WeightN(X2("")), 41.97 * 9.81, 8);
  EXPECT_NEAR(WeightN(X2(Fixed("trunk_added_mass_kg", 8))), 49.97 * 9.81, 10);
  EXPECT_NEAR(WeightN(X2(Fixed("link_mass_factor", 1.5))), (10.14 + 1.5 * 31.82) * 9.81, 10);
}

TEST_P(SimulationTest, DrawsDoNotPileUpOverResets) {
  Rig rig = X2(Fixed("trunk_added_mass_kg", 1) + Fixed("link_mass_factor", 1.01) +
               Fixed("trunk_com_offset_m", 0.01));
  const Vector3 first = rig.Run(20).position_world_m;
  for (int i = 0; i < 300; ++i) rig.Reset();
  EXPECT_EQ(rig.Run(20).position_world_m, first);
}

TEST_P(SimulationTest, FeetSlideOnLowFrictionWithEitherKindOfCollision) {
  for (const std::string collisions : {"all", "soles"}) {
    const auto slide_m = [&](double friction, double push_m_s) {
      Rig rig = X2(Fixed("friction", friction), 0,
                   {"physics.collisions=" + collisions, "episode.fall_tilt_deg=45"});
      const double start_m = rig.Run(5).feet[0].sole_world_m[0];
      rig.simulation.Kick(0, {push_m_s, 0, 0}, {});
      return rig.Run(5).feet[0].sole_world_m[0] - start_m;
    };
    EXPECT_NEAR(slide_m(0.01, 0.5) - slide_m(0.01, 0), 0.05, 0.01);
    EXPECT_LT(slide_m(1.5, 0.5), 0.01);
  }
}

TEST_P(SimulationTest, ACentreOfMassToTheLeftLoadsTheLeftFoot) {
  const auto excess_n = [](const std::string& ranges) {
    Rig rig = X2(ranges);
    const BodyState state = rig.Run(20);
    return state.feet[0].force_world_n[2] - state.feet[1].force_world_n[2];
  };
  EXPECT_NEAR(excess_n(""), 0, 5);
  EXPECT_GT(excess_n(Fixed("trunk_com_offset_m", 0.02)), 20);
  EXPECT_GT(excess_n(Fixed("link_com_offset_m", 0.02)), 12);
}

TEST_P(SimulationTest, SofterGroundGivesMoreAndBouncyGroundKicksHarder) {
  EXPECT_LT(X2(Fixed("contact_compliance_s", 0.05)).Run(15).feet[0].clearance_m,
            X2("").Run(15).feet[0].clearance_m - 0.001);
  const auto rebound_m_s = [](double restitution) {
    Rig rig = X2(Fixed("restitution", restitution), 0.72);
    double fastest_m_s = 0;
    for (int i = 0; i < 10; ++i)
      fastest_m_s = std::max(fastest_m_s, rig.Run(1).feet[0].velocity_world_m_s[2]);
    return fastest_m_s;
  };
  EXPECT_GT(rebound_m_s(0.8), rebound_m_s(0) + 0.01);
}

// A ball that is dropped, with two light feet that stay above it.
TEST_P(SimulationTest, NoRestitutionOrComplianceAddsEnergy) {
  v1::TaskBundle ball;
  ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(R"(
      robot { imu_link: "ball" left_foot: "left" right_foot: "right"
              joints { name: "spin" mirror: "spin" torque_limit_nm: 1 speed_limit_rad_s: 1 } }
      mjcf: '<mujoco><worldbody><body name="ball"><freejoint/><geom size="2" density="0.3"/>'
            '<body name="left"><joint name="spin" armature="1"/><geom size="0.01"/></body>'
            '<body name="right"><geom size="0.01"/></body></body></worldbody></mujoco>')",
                                                            &ball));
  for (const double rate_hz : {50, 100, 200, 500}) {
    v1::Physics physics;
    physics.set_rate_hz(rate_hz);
    Diagnostics diagnostics;
    const auto robot = RobotModel::Build(ball, physics, {}, &diagnostics).value();
    for (const double restitution : {0.0, 0.3, 0.6, 0.8, 0.95}) {
      for (const double compliance_s : {0.0, 0.01, 0.1, 0.5}) {
        for (const double drop_m : {0.02, 0.032, 0.051, 0.082, 0.131, 0.21, 0.336}) {
          Rig rig(robot, GetParam(),
                  Fixed("restitution", restitution) + Fixed("contact_compliance_s", compliance_s),
                  2 + drop_m);
          double highest_m = 0;
          for (int step = 0; step < 100; ++step)
            highest_m = std::max(highest_m, rig.Run(1).position_world_m[2] - 2);
          ASSERT_LT(highest_m, drop_m)
              << rate_hz << " Hz, " << restitution << ", " << compliance_s << " s";
        }
      }
    }
  }
}

TEST_P(SimulationTest, RotorInertiaSlowsAJointAndFrictionStopsItShort) {
  const auto bend_rad = [](const std::string& ranges, int steps) {
    return KneeBendRad(X2(ranges, kAloftM), 0.2, steps);
  };
  EXPECT_LT(bend_rad(Fixed("rotor_inertia_factor", 10), 1), 0.5 * bend_rad("", 1));
  // 30 N m is all that the knee's gain gives at this error. What is left is the soft constraint's
  // creep.
  EXPECT_LT(bend_rad(Fixed("joint_friction_factor", 100), 2), 0.3 * bend_rad("", 2));
}

int JointNamed(const Rig& rig, const std::string& name) {
  const auto& joints = rig.simulation.robot().joints;
  return static_cast<int>(std::ranges::find(joints, name, &JointSpec::name) - joints.begin());
}

TEST_P(SimulationTest, AHeldJointIsASpringWithItsOwnGainsAndPose) {
  const auto sag_rad = [](const std::string& ranges) {
    Rig rig = X2(ranges + Fixed("joint_friction_factor", 0), 0, {"control.pose_rad={elbow: -1.5}"});
    // The mean, because the trunk still bounces on its legs.
    rig.Run(10);
    double sum_rad = 0;
    for (int step = 0; step < 25; ++step)
      sum_rad += rig.Run(1).exact.joint_positions_rad[JointNamed(rig, "right_elbow_joint")];
    return sum_rad / 25 + 1.5;
  };
  // The forearm and hand, of 1.64 kg with their centre 0.16 m out, hang on a gain of 40 N m / rad.
  EXPECT_NEAR(sag_rad(""), 1.64 * 9.81 * 0.16 / 40, 0.015);
  EXPECT_NEAR(sag_rad(Fixed("held_kp_factor", 2)), sag_rad("") / 2, 0.005);
  EXPECT_NEAR(sag_rad(Fixed("kp_factor", 2)), sag_rad(""), 0.005);
}

TEST_P(SimulationTest, HeldDampingSlowsAHeldJoint) {
  const auto moved_rad = [](double factor) {
    Rig rig = X2(Fixed("held_kd_factor", factor), kAloftM);
    const int elbow = JointNamed(rig, "left_elbow_joint");
    rig.simulation.actuators().target_rad(elbow)[0] -= 0.3F;
    return -0.3 - rig.Run(3).exact.joint_positions_rad[elbow];
  };
  EXPECT_LT(moved_rad(4), 0.7 * moved_rad(1));
}

TEST_P(SimulationTest, APunchOnAnyLinkGivesTheRobotItsImpulse) {
  for (int body = 1; body <= 32; body += 5) {
    Rig rig = X2("", kAloftM);
    const auto com_y_m = [&](int steps) {
      const double base_m = rig.Run(steps).position_world_m[1];
      return base_m + rig.simulation.physics().measured.com_m[1][0];
    };
    rig.simulation.Punch(0, body, {0, 100, 0}, 0.033);
    const double before_m = com_y_m(10);
    EXPECT_NEAR((com_y_m(10) - before_m) / 0.2 * 41.97, 100 * 0.033, 0.1) << body;
  }
}

TEST_P(SimulationTest, GainsAndStrengthChangeHowFastAJointFollows) {
  const auto bend_rad = [](const std::string& ranges) {
    return KneeBendRad(X2(ranges, kAloftM), 0.2, 1);
  };
  const double nominal_rad = bend_rad("");
  EXPECT_GT(bend_rad(Fixed("kp_factor", 1.3)), 1.2 * nominal_rad);
  EXPECT_LT(bend_rad(Fixed("kd_factor", 2)), 0.9 * nominal_rad);
  EXPECT_LT(bend_rad(Fixed("motor_strength_factor", 0.5)), 0.7 * nominal_rad);
}

TEST_P(SimulationTest, ActuationDelayShiftsTheResponse) {
  const auto bend_rad = [](double delay_ms, int steps) {
    return KneeBendRad(X2(Fixed("actuation_delay_ms", delay_ms), kAloftM), 0.2, steps);
  };
  EXPECT_NEAR(bend_rad(40, 2), 0, 1e-6);
  EXPECT_NEAR(bend_rad(40, 3), bend_rad(0, 1), 1e-6);
  EXPECT_LT(bend_rad(11, 1), bend_rad(10, 1));
  EXPECT_LT(bend_rad(10, 1), 0.5 * bend_rad(0, 1));
}

TEST_P(SimulationTest, DelayedSensorsReadThePast) {
  Rig rig = X2(Fixed("sensor_delay_ms", 20), kAloftM);
  const double earlier_rad = KneeBendRad(rig, 0.2, 1);
  EXPECT_GT(KneeBendRad(rig, 0, 1), earlier_rad + 0.01);
  EXPECT_NEAR(rig.Sense().joint_positions_rad[kKnee][0], 0.5303 + earlier_rad, 1e-6);
}

TEST_P(SimulationTest, AnOffsetEncoderHoldsTheJointOffItsTarget) {
  Rig rig = X2(Fixed("encoder_offset_rad", 0.05), kAloftM);
  EXPECT_NEAR(KneeBendRad(rig, 0, 50), -0.05, 0.003);
  EXPECT_NEAR(rig.Sense().joint_positions_rad[kKnee][0], 0.5303, 0.003);
}

TEST_P(SimulationTest, ABiasedImuMisreadsARobotAtRest) {
  Rig rig = X2(Fixed("gyro_bias_rad_s", 0.1) + Fixed("imu_tilt_bias_rad", 0.02));
  const SensorBatch& sensors = rig.Sense();
  EXPECT_THAT(InLane(sensors.angular_velocity_base_rad_s, 0),
              Pointwise(DoubleNear(1e-6), {0.1, 0.1, 0.1}));
  EXPECT_THAT(InLane(sensors.world_from_base, 0).Down(),
              Pointwise(DoubleNear(1e-3), {0.02, -0.02, -1.0}));
}

TEST_P(SimulationTest, TheStartIsDrawnAndStandsOnTheGround) {
  Rig rig = X2(Fixed("start_joint_factor", 1.1) + Fixed("start_joint_offset_rad", 0.01) +
               Fixed("start_position_m", 3) + Fixed("start_velocity_m_s", 0.2) +
               Fixed("start_spin_rad_s", 0.3));
  const BodyState state = rig.Run(0);
  EXPECT_NEAR(state.exact.joint_positions_rad[kKnee], 0.59333, 1e-6);
  EXPECT_EQ(state.position_world_m[1], 3);
  EXPECT_NEAR(state.velocity_yaw_m_s[0], 0.2, 1e-6);
  EXPECT_FLOAT_EQ(state.exact.angular_velocity_base_rad_s[2], 0.3);
  EXPECT_NEAR(std::min(state.feet[0].clearance_m, state.feet[1].clearance_m), 0, 1e-6);
}

TEST_P(SimulationTest, MotorsKeepWithinTorqueAndSpeed) {
  const auto peaks = [](const std::string& setting) {
    Rig rig = X2("", kAloftM, {setting});
    std::pair<double, double> peak;
    rig.targets_rad[kKnee] = 20;
    for (int i = 0; i < 5; ++i) {
      const BodyState state = rig.Run(1);
      peak = {std::max(peak.first, state.torques_nm[kKnee]),
              std::max(peak.second, state.exact.joint_velocities_rad_s[kKnee])};
    }
    return peak;
  };
  EXPECT_FLOAT_EQ(peaks("control.torque_limit_factor=0.1").first, 12);
  EXPECT_THAT(peaks("control.full_torque_speed_fraction=0.5").second,
              AllOf(testing::Gt(10), testing::Le(11.936)));
}

absl::StatusOr<std::shared_ptr<const CompiledTask>> WithInModel(
    const std::string& elements, const std::vector<std::string>& settings = {}) {
  v1::TaskBundle bundle = Task("x2-robust", settings)->bundle;
  bundle.mutable_mjcf()->insert(bundle.mjcf().find("<worldbody>"), elements);
  return CompiledTask::Create(bundle);
}

TEST_P(SimulationTest, TheGroundTakesNothingFromTheRobotsDefaults) {
  for (const std::string collisions : {"all", "soles"}) {
    const auto height_m = [&](const std::string& elements) {
      return Rig(WithInModel(elements, {"physics.collisions=" + collisions}).value()->robot,
                 GetParam(), "")
          .Run(10)
          .position_world_m[2];
    };
    EXPECT_EQ(height_m(R"(<default><geom solimp="0.1 0.2 0.1"/></default>)"), height_m(""));
    EXPECT_EQ(
        height_m(R"(<default><pair solimp="0.1 0.2 0.1" margin="0.01" condim="1"/></default>)"),
        height_m(""));
  }
}

TEST(ModelTest, AModelThatAnotherActorCouldNotRepeatIsRefused) {
  EXPECT_THAT(
      WithInModel(
          R"(<tendon><fixed range="0 1"><joint joint="left_knee_joint" coef="1"/></fixed></tendon>)"),
      FailsWith("<tendon>"));
  EXPECT_THAT(WithInModel(R"(<include file="arms.xml"/>)"), FailsWith("names another file"));
  EXPECT_THAT(WithInModel(R"(<!-- <include file="arms.xml"/> -->)"), IsOk());
}

TEST_P(SimulationTest, ALimpRobotLandsOnItsKneesAndTrunk) {
  Rig rig = X2(Fixed("kp_factor", 0.001));
  bool legs = false, trunk = false;
  for (int i = 0; i < 250; ++i) {
    legs |= rig.Run(1).touches.penalized.any();
    trunk |= rig.Run(0).touches.trunk_on_ground;
  }
  EXPECT_TRUE(legs && trunk);
}

}  // namespace

}  // namespace stride
