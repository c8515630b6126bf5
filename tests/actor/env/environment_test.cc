#include "actor/env/environment.h"

#include <set>

#include "actor/env/commands/velocity_commands.h"
#include "tests/support.h"

namespace stride {

namespace {

// A robot that falls freely, so that only disturbances move it sideways.
class Floating {
 public:
  explicit Floating(std::vector<std::string> settings) : environment(Aloft(std::move(settings))) {
    Reset();
  }

  void Reset() {
    environment.Reset(OnlyLane(0));
    environment.Observe(OnlyLane(0));
  }
  BodyState Run(int steps) {
    for (int i = 0; i < steps; ++i) {
      environment.Step(OnlyLane(0), std::vector<float>(12));
      environment.Observe(OnlyLane(0));
    }
    return environment.simulation().StateOf(0);
  }
  const Command& command() { return environment.stepper().command(0); }

  Environment environment;

 private:
  static std::shared_ptr<const CompiledTask> Aloft(std::vector<std::string> settings) {
    settings.insert(settings.begin(), {"episode.start_height_m=10", "randomization=null",
                                       "randomization.friction=1"});
    return Task("x2-published", settings);
  }
};

TEST(EnvironmentTest, PushesAndKicksComeOnTimeAndWithinTheirLevel) {
  for (const std::string kind : {"push", "kick"}) {
    Floating robot({"randomization." + kind + "={interval_s: 0.2, speed_m_s: 0.5}"});
    EXPECT_LT(PlanarNorm(robot.Run(10).velocity_yaw_m_s), 1e-6);
    EXPECT_THAT(PlanarNorm(robot.Run(1).velocity_yaw_m_s),
                AllOf(testing::Gt(0.02), testing::Lt(0.71)));
  }
}

TEST(EnvironmentTest, PunchesComeAboutAsOftenAsAskedAndFromAllSides) {
  Floating robot({"randomization.punch={interval_s: 0.2, force_n: [40, 50], duration_s: 0.03}"});
  std::set<int> bodies;
  Vector3 sum_n{};
  int punches = 0;
  for (int step = 0; step < 2000; ++step) {
    if (step % 20 == 0) robot.Reset();
    const Loads& loads = robot.environment.simulation().physics().loads;
    const Vector3 before_n = InLane(loads.force_world_n, 0);
    robot.Run(1);
    const Vector3 force_n = InLane(loads.force_world_n, 0);
    if (force_n == before_n) continue;
    ++punches;
    EXPECT_THAT(Norm(force_n), AllOf(testing::Ge(40), testing::Le(50)));
    sum_n = Plus(sum_n, force_n);
    bodies.insert(loads.forced_body[0]);
  }
  EXPECT_NEAR(punches, 200, 45);
  EXPECT_LT(Norm(sum_n) / punches, 10);
  EXPECT_GE(bodies.size(), 28);
}

TEST(EnvironmentTest, PunchesCanBeAimedAtFeetAndHands) {
  Floating robot({"randomization.punch={interval_s: 0.02, force_n: 1, extremity_probability: 1}"});
  const Simulation& simulation = robot.environment.simulation();
  std::set<std::string> links;
  for (int step = 0; step < 150; ++step) {
    if (step % 20 == 0) robot.Reset();
    robot.Run(1);
    links.insert(mj_id2name(simulation.robot().nominal.get(), mjOBJ_BODY,
                            simulation.physics().loads.forced_body[0]));
  }
  EXPECT_THAT(links, ElementsAre("left_ankle_roll_link", "left_wrist_roll_link",
                                 "right_ankle_roll_link", "right_wrist_roll_link"));
}

TEST(EnvironmentTest, TheCriticForeseesEachHitAndEachNewCommand) {
  Floating robot(
      {"randomization={push: {interval_s: 0.26, speed_m_s: 1}, quiet_probability: 0.3}",
       "randomization.punch={interval_s: 0.3, force_n: 300, duration_s: 0.02}",
       "commands={redraw_s: 0.14, stand_probability: 0, deadband_m_s: 0}",
       "observation.critic=[{name: a, expr: time_to_hit}, {name: b, expr: time_since_hit},"
       "{name: c, expr: time_to_command}]"});
  const auto critic = [&](int i) { return robot.environment.critic_frame()[i][0]; };
  int hits = 0, quiet_episodes = 0;
  for (int episode = 0; episode < 20; ++episode) {
    robot.Reset();
    quiet_episodes += critic(0) == 100;
    EXPECT_EQ(critic(1), 100);
    for (int step = 0; step < 30; ++step) {
      const float to_hit_s = critic(0), to_command_s = critic(2);
      const double command_m_s = robot.command().vx_m_s;
      const Vector3 before_m_s = robot.Run(0).velocity_yaw_m_s;
      const double jolt_m_s = PlanarDistance(robot.Run(1).velocity_yaw_m_s, before_m_s);
      hits += to_hit_s == 0;
      EXPECT_EQ(to_hit_s == 0, critic(1) < 0.03);
      EXPECT_TRUE(critic(1) < 100 || jolt_m_s < 1e-3);
      EXPECT_TRUE(to_hit_s == 0 || to_hit_s == 100 || std::abs(to_hit_s - critic(0) - 0.02) < 1e-5);
      EXPECT_EQ(robot.command().vx_m_s != command_m_s, to_command_s < 0.03);
    }
  }
  EXPECT_GT(hits, 30);
  EXPECT_THAT(quiet_episodes, AllOf(testing::Gt(1), testing::Lt(13)));
}

TEST(EnvironmentTest, TheArmsWanderAtTheirPaceAndWithinTheirReachAndNothingElseDoes) {
  Floating robot({"randomization.wander={interval_s: 0.4, step_rad: 0.25, reach_rad: 0.4}"});
  const std::vector<JointSpec>& joints = robot.environment.simulation().robot().joints;
  JointValues furthest_rad{}, fastest_rad_s{};
  for (int step = 0; step < 3000; ++step) {
    if (step % 60 == 0) robot.Reset();  // Before it lands.
    const SensorFrame sensors = robot.Run(1).exact;
    for (size_t j = 0; j < joints.size(); ++j) {
      furthest_rad[j] =
          std::max(furthest_rad[j], std::abs(sensors.joint_positions_rad[j] - joints[j].rest_rad));
      fastest_rad_s[j] = std::max(fastest_rad_s[j], std::abs(sensors.joint_velocities_rad_s[j]));
    }
  }
  for (int j = 0; const JointSpec& joint : joints) {
    EXPECT_EQ(furthest_rad[j] > 0.2, Covers("arms", joint)) << joint.name;
    EXPECT_LT(furthest_rad[j], 0.45) << joint.name;
    EXPECT_LT(fastest_rad_s[j++], 1) << joint.name;
  }
}

TEST(EnvironmentTest, ACurriculumLevelSetsThePush) {
  const auto speed_m_s = [](int stage) {
    Floating robot(
        {"randomization.push={interval_s: 0.2, speed_m_s: 1.5}", "curricula.push.enabled=true"});
    v1::Levels levels;
    (*levels.mutable_stages())["push"] = stage;
    robot.environment.SetLevels(levels);
    return PlanarNorm(robot.Run(11).velocity_yaw_m_s);
  };
  EXPECT_NEAR(speed_m_s(13) / speed_m_s(0), 7.5, 1e-3);
}

TEST(EnvironmentTest, ACurriculumMovesFootsteps) {
  Environment environment(
      Task("jvrc1-footsteps",
           {"curricula=null", "commands.footsteps.modes=null",
            "commands.footsteps={modes: {forward: 1}, forward_m: 0.3}",
            ("curricula.own={from: {commands.footsteps.forward_m.min: 0.1, "
             "commands.footsteps.forward_m.max: 0.1}, stages: 2, over_fraction: [0, 1]}"),
            "episode.start_height_m=10"}));
  for (const auto& [stage, length_m] : {std::pair{0, 0.1}, {1, 0.2}, {2, 0.3}}) {
    v1::Levels levels;
    (*levels.mutable_stages())["own"] = stage;
    environment.SetLevels(levels);
    environment.Reset(OnlyLane(0));
    for (int step = 0; step < 130; ++step) environment.Step(OnlyLane(0), std::vector<float>(12));
    const auto& [next, after] = environment.stepper().command(0).footsteps;
    EXPECT_NEAR(after.position_m[0] - next.position_m[0], length_m, 1e-6);
  }
}

TEST(EnvironmentTest, AQuietEpisodeHasNoPush) {
  Floating robot(
      {"randomization={push: {interval_s: 0.02, speed_m_s: 1}, quiet_probability: 0.3}"});
  int quiet = 0;
  for (int episode = 0; episode < 200; ++episode, robot.Reset())
    quiet += PlanarNorm(robot.Run(3).velocity_yaw_m_s) < 1e-4;
  EXPECT_NEAR(quiet, 60, 20);
}

TEST(EnvironmentTest, DroppingPartsGivesPureSidestepsAndTurns) {
  Floating robot(
      {"curricula=null",
       "commands={vx_m_s: 0.3, vy_m_s: 0.2, yaw_rate_rad_s: 1, redraw_s: 0.02, drop_probability: "
       "0.5}"});
  std::set<std::array<double, 3>> seen;
  for (int i = 0; i < 60; ++i, robot.Run(1))
    seen.insert({robot.command().vx_m_s, robot.command().vy_m_s, robot.command().yaw_rate_rad_s});
  EXPECT_EQ(seen.size(), 8);
}

TEST(EnvironmentTest, NoiseReachesThePolicyButNotTheCritic) {
  Floating noisy({}), clean({"observation.noise_level=0"});
  double largest = 0;
  for (int i = 0; i < 40; ++i) {
    noisy.Run(1);
    largest = std::max<double>(largest, std::abs(noisy.environment.stepper().history(0)[14 * 47]));
    EXPECT_NEAR(noisy.environment.critic_frame()[3][0], 0, 1e-6);
  }
  EXPECT_THAT(largest, AllOf(testing::Gt(0.1), testing::Le(0.125)));
  EXPECT_EQ(clean.environment.stepper().history(0)[0], 0);
}

TEST(EnvironmentTest, CommandsKeepToTheirRangesAndAreRedrawn) {
  Floating robot({"commands={vx_m_s: [-0.1, 0.5], redraw_s: 0.02, stand_probability: 0.3}"});
  int zeros = 0;
  for (int i = 0; i < 60; ++i) {
    robot.Run(1);
    const double vx_m_s = robot.command().vx_m_s;
    zeros += vx_m_s == 0;
    EXPECT_TRUE(vx_m_s == 0 || (std::abs(vx_m_s) >= 0.05 && vx_m_s >= -0.1 && vx_m_s <= 0.5));
  }
  EXPECT_NEAR(zeros, 25, 12);
}

TEST(EnvironmentTest, SlowCommandsLieJustOutsideTheDeadband) {
  Floating robot({"commands={redraw_s: 0.02, slow_probability: 1}"});
  for (int i = 0; i < 30; ++i) {
    robot.Run(1);
    EXPECT_NEAR(robot.command().vx_m_s, 0.075, 0.025);
  }
}

TEST(EnvironmentTest, HeadingModeSteersTheShortWay) {
  for (const auto& [heading_rad, rate_rad_s] :
       {std::pair{0.4, 0.2}, {3.0, 1.0}, {kTwoPi - 1, -0.5}})
    EXPECT_NEAR(SteeringRadPerS({}, heading_rad, 0), rate_rad_s, 1e-9);
  // Turning to the left by 0.1 rad takes half of that off the command.
  Floating robot({"commands.heading={enabled: true, max_yaw_rate_rad_s: 10}"});
  const double before_rad_s = robot.command().yaw_rate_rad_s;
  robot.environment.simulation().Kick(0, {}, {0, 0, 1});
  const double turned_rad = robot.Run(5).yaw_rad;
  EXPECT_GT(turned_rad, 0.05);
  EXPECT_NEAR(robot.command().yaw_rate_rad_s, before_rad_s - turned_rad / 2, 1e-4);
}

}  // namespace

}  // namespace stride
