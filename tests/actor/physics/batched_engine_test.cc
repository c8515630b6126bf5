// The batched engine against MuJoCo, at every vector width.
#include "actor/physics/batched/batched_engine.h"

#include "actor/evaluation/walk_test.h"
#include "actor/physics/batched/support.h"
#include "actor/physics/mujoco/mujoco_engine.h"
#include "actor/worker.h"
#include "tests/actor/physics/random_robot.h"
#include "tests/actor/rig.h"
#include "tests/instruction_sets.h"

namespace stride {

namespace {

constexpr LaneMask kAll = FirstLanes(kLanes);

double Percentile(std::vector<double> values, double share) {
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

// Takes one control step on both engines from each state that it is given.
class Comparison {
 public:
  explicit Comparison(const std::shared_ptr<const RobotModel>& robot)
      : batched_(MakeBatchedEngine(robot)), mujoco_(robot) {}

  void Add(const Simulation& source, std::span<const Lanes> driven_targets_rad) {
    const RobotModel& robot = source.robot();
    std::vector<Lanes> targets_rad(driven_targets_rad.begin(), driven_targets_rad.end());
    for (const JointSpec& joint : std::span(robot.joints).subspan(robot.driven))
      targets_rad.push_back(Lanes::All(joint.rest_rad));
    for (Engine* engine : {batched_.get(), static_cast<Engine*>(&mujoco_)}) {
      PhysicsBatch& batch = engine->batch() = source.physics();
      engine->Reset(kAll);
      for (int substep = 0; substep < robot.substeps; ++substep) {
        DriveMotors({source.actuators().motors(),
                     targets_rad,
                     {},
                     {},
                     batch.motion.joints_rad,
                     batch.motion.joints_rad_s,
                     1},
                    batch.loads.torques_nm);
        ASSERT_EQ(engine->Step(kAll, substep + 1 == robot.substeps), 0);
      }
    }
    for (int lane = 0; lane < kLanes; ++lane) AddLane(batched_->batch(), mujoco_.batch(), lane);
  }

  void Expect(const std::string& name) const {
    SCOPED_TRACE(name);
    const double median = Percentile(speeds_rad_s_, 0.5), tail = Percentile(speeds_rad_s_, 0.99);
    std::cout << absl::StrFormat(
        "%-28s joint speeds differ by %.1e rad/s at the median and %.1e at the 99th percentile\n",
        name, median, tail);
    EXPECT_LT(median, 1e-4);
    EXPECT_LT(tail, 0.05);
    EXPECT_LT(Percentile(places_m_, 0.99), 1e-3);
    EXPECT_LT(Percentile(forces_n_, 0.9), 0.5);
    EXPECT_LT(Percentile(slips_w_, 0.9), 0.05);
    EXPECT_LT(Percentile(foot_speeds_m_s_, 0.9), 0.005);
    EXPECT_GT(touches_alike_, 0.99 * states_);
  }

  int self_collisions = 0, bodies_on_ground = 0;

 private:
  void AddLane(const PhysicsBatch& ours, const PhysicsBatch& theirs, int lane) {
    const auto apart = [&](const Lanes3& a, const Lanes3& b) {
      return Distance(InLane(a, lane), InLane(b, lane));
    };
    for (size_t j = 0; j < ours.motion.joints_rad_s.size(); ++j)
      speeds_rad_s_.push_back(
          std::abs(ours.motion.joints_rad_s[j][lane] - theirs.motion.joints_rad_s[j][lane]));
    const Measurements &a = ours.measured, &b = theirs.measured;
    for (size_t i = 0; i < a.probes_m.size(); ++i)
      places_m_.push_back(apart(a.probes_m[i], b.probes_m[i]));
    places_m_.push_back(apart(a.com_m, b.com_m) +
                        apart(ours.motion.position_world_m, theirs.motion.position_world_m));
    for (int foot = 0; foot < 2; ++foot) {
      forces_n_.push_back(apart(a.foot_forces_world_n[foot], b.foot_forces_world_n[foot]));
      foot_speeds_m_s_.push_back(
          apart(a.foot_velocities_world_m_s[foot], b.foot_velocities_world_m_s[foot]));
      slips_w_.push_back(std::abs(a.foot_slips_w[foot][lane] - b.foot_slips_w[foot][lane]));
    }
    ++states_;
    touches_alike_ += a.touches[lane] == b.touches[lane];
    self_collisions += b.touches[lane].self_collision;
    bodies_on_ground += b.touches[lane].body_on_ground;
  }

  std::unique_ptr<Engine> batched_;
  MujocoEngine mujoco_;
  std::vector<double> speeds_rad_s_, places_m_, forces_n_, foot_speeds_m_s_, slips_w_;
  int states_ = 0, touches_alike_ = 0;
};

// Every draw that the physics sees, and disturbances that fell most robots within an episode.
const std::vector<std::string> kHardConditions = {
    "physics.collisions=all", "curricula=null", "commands.redraw_s=2",
    R"(episode={fall_on_trunk_contact: false, fall_tilt_deg: 180, fall_height_fraction: 0,
                fall_off_plan_m: null})",
    R"(randomization={
         friction: [0.05, 2], trunk_added_mass_kg: [-5, 8], trunk_com_offset_m: [-0.03, 0.03],
         link_mass_factor: [0.8, 1.2], link_com_offset_m: [-0.01, 0.01],
         rotor_inertia_factor: [0.7, 2], joint_friction_factor: [0, 2],
         contact_compliance_s: [0, 0.02], restitution: [0, 0.3],
         push: {interval_s: 2, speed_m_s: 2}, wander: {step_rad: 0.6},
         punch: {interval_s: 1, force_n: [50, 300], duration_s: 0.1}})"};

std::shared_ptr<const CompiledTask> HardTask(const std::string& task, const std::string& setting) {
  std::vector<std::string> settings = kHardConditions;
  settings.push_back(setting);
  return Task(task, settings);
}

std::shared_ptr<const Policy> Shipped(const std::string& task) {
  return Policy::Load(Configs() / "policies" / (task + ".policy")).value();
}

constexpr std::string_view kRough =
    "randomization.terrain={bump_height_m: [0, 0.05], slope_deg: [0, 15], step_height_m: [0, "
    "0.08]}";

class BatchedEngineTest : public OnInstructionSet {};
STRIDE_ON_EVERY_INSTRUCTION_SET(BatchedEngineTest);

TEST_P(BatchedEngineTest, AgreesWithMujocoOnEachShippedRobotAsItWalksAndFalls) {
  for (const auto& [name, task, setting] : std::vector<std::array<std::string, 3>>{
           {"x2", "x2-walk", "physics.welded_joints=[]"},
           {"x2 with welds at 100 Hz", "x2-walk",
            "physics={rate_hz: 100, welded_joints: [wrists, head]}"},
           {"g1 at 500 Hz", "g1-baseline", "physics={rate_hz: 500, welded_joints: []}"},
           {"g1 on rough ground", "g1-baseline", std::string(kRough)},
           {"jvrc1 on stairs", "jvrc1-footsteps", "commands.footsteps.rise_m=[0.05, 0.3]"}}) {
    const auto compiled = HardTask(task, setting);
    const auto policy = Shipped(task);
    Environment environment(compiled);
    for (int lane = 0; lane < kLanes; ++lane) environment.Seed(lane, lane, 0);
    environment.Reset(kAll);
    Comparison comparison(compiled->robot);
    for (int step = 1; step <= 250; ++step) {
      environment.Observe(kAll);
      ASSERT_EQ(
          environment.Step(kAll, environment.stepper().Infer(policy->network(), kLanes)).diverged,
          0)
          << name;
      if (step % 6 == 0)
        comparison.Add(environment.simulation(), environment.stepper().targets_rad());
    }
    comparison.Expect(name);
    EXPECT_GT(comparison.self_collisions, 5) << name;
    EXPECT_GT(comparison.bodies_on_ground, 20) << name;
  }
}

TEST_P(BatchedEngineTest, AgreesWithMujocoOnRandomTrees) {
  const v1::Randomization ranges =
      HardTask("g1-walk", std::string(kRough))->bundle.task().randomization();
  int self_collisions = 0;
  for (uint64_t seed = 1; seed <= 12; ++seed) {
    v1::Physics physics;
    physics.set_rate_hz(200);
    GroundLayout ground;
    v1::Randomization drawn = ranges;
    drawn.clear_trunk_added_mass_kg();
    drawn.mutable_start_spin_rad_s()->set_max(5);
    if (seed % 3 == 0) ground.terrain_key = seed;
    Diagnostics diagnostics;
    const auto robot =
        RobotModel::Build(RandomRobot(seed).bundle(), physics, ground, &diagnostics).value();
    ASSERT_EQ(WhyNotBatched(*robot), "");
    Simulation simulation(robot, v1::ENGINE_BATCHED, drawn);
    LaneRandom random;
    for (int lane = 0; lane < kLanes; ++lane) random.Seed(lane, lane, 0);
    v1::Episode episode;
    episode.set_start_height_m(0.9);
    simulation.Reset(kAll, drawn, episode, random);
    Comparison comparison(robot);
    std::vector<Lanes> targets_rad(robot->driven);
    for (int step = 1; step <= 80; ++step) {
      if (step % 10 == 1) random.FillNormal(Stream::kActionNoise, targets_rad);
      random.NextStep();
      simulation.Punch(step % kLanes, 1 + step % (robot->bodies_end() - 1), {20, -10, 5}, 0.1);
      ASSERT_EQ(simulation.Step(kAll, targets_rad), 0) << seed;
      if (step % 5 == 0) comparison.Add(simulation, targets_rad);
    }
    comparison.Expect(absl::StrCat("random tree ", seed));
    EXPECT_GT(comparison.bodies_on_ground, 20) << seed;
    self_collisions += comparison.self_collisions;
  }
  EXPECT_GT(self_collisions, 100);
}

TEST_P(BatchedEngineTest, ARobotsResultDoesNotDependOnItsLaneOrItsNeighbours) {
  constexpr int kRobots = 21;
  for (const auto& [task, setting] :
       std::vector<std::array<std::string, 2>>{{"x2-robust", "seed=1"},
                                               {"g1-baseline", std::string(kRough)},
                                               {"jvrc1-footsteps", "seed=1"}}) {
    v1::TaskBundle bundle = HardTask(task, setting)->bundle;
    bundle.mutable_task()->mutable_rollout()->set_steps(110);
    bundle.mutable_task()->mutable_episode()->set_length_s(3);
    const auto compiled = CompiledTask::Create(bundle).value();
    const auto policy = Shipped(task);
    Worker worker(compiled);
    const auto next = [&](const std::vector<std::string>& states) {
      v1::WorkItem item;
      item.mutable_rollout()->mutable_states()->Assign(states.begin(), states.end());
      v1::WorkResult result;
      worker.Do(item, policy->network(), &result);
      return std::vector(result.segment().next_states().begin(),
                         result.segment().next_states().end());
    };
    const std::vector<std::string> start = next(std::vector<std::string>(kRobots)),
                                   together = next(start);
    ASSERT_EQ(together.size(), kRobots);
    std::vector<std::string> reversed = next({start.rbegin(), start.rend()});
    std::ranges::reverse(reversed);
    EXPECT_TRUE(reversed == together) << task;
    for (int i = 0; i < kRobots; i += 4)
      EXPECT_TRUE(next({start[i]})[0] == together[i]) << task << " " << i;
  }
}

// The mean of a measure over episodes, and its standard error.
std::pair<double, double> MeanOf(const v1::TestResult& result, const auto& measure) {
  double sum = 0, squares = 0;
  for (const v1::EpisodeMeasures& episode : result.episodes()) {
    sum += measure(episode);
    squares += Square(measure(episode));
  }
  const double count = result.episodes_size(), mean = sum / count;
  return {mean, std::sqrt((squares / count - mean * mean) / (count - 1))};
}

TEST(EnginesTest, APolicysSpeedPowerAndSurvivalAgreeWithinTheirSamplingError) {
  const auto policy = Shipped("x2-walk");
  v1::Conditions pushed;
  pushed.set_push_m_s(1);
  const auto compiled = Task("x2-walk");
  v1::TestSlice test = TestSubject{compiled->bundle.task(), policy->description().trained()}.Sample(
      pushed, 5, 32, 6);
  WalkTest walk_test(compiled);
  const v1::TestResult on_mujoco = walk_test.Run(test, policy->network()).value();
  test.set_on_training_engine(true);
  const v1::TestResult batched = walk_test.Run(test, policy->network()).value();
  using Episode = const v1::EpisodeMeasures&;
  for (const auto& [name, measure] : std::vector<std::pair<std::string, double (*)(Episode)>>{
           {"speed error", [](Episode e) { return e.achieved().vx_m_s() - e.command().vx_m_s(); }},
           {"power", [](Episode e) { return e.work_j() / e.scored_s(); }},
           {"survival", [](Episode e) { return e.upright() ? 1.0 : 0.0; }}}) {
    const auto [mean, error] = MeanOf(on_mujoco, measure);
    EXPECT_GT(error, 0) << name << " does not vary, so it tests nothing";
    EXPECT_NEAR(MeanOf(batched, measure).first, mean, error) << name;
  }
}

TEST(EnginesTest, AModelThatCannotBeBatchedIsNamedAndTrainsOnMujoco) {
  for (const auto& [before, after, reason] : std::vector<std::array<std::string, 3>>{
           {"<freejoint/>", R"(<joint type="free"/>)", "the free joint has armature"},
           {R"(name="left_knee_joint")", R"(name="left_knee_joint" margin="0.1")",
            "'left_knee_joint' has a margin"},
           {R"(name="left_knee_joint")", R"(name="left_knee_joint" damping="0.1 0.1")",
            "not linear"},
           {R"(name="left_knee_joint")",
            R"(name="left_knee_joint" solimplimit="0.9 0.95 0.001 0.5 3")", "power is not 2"},
           {R"(name="left_knee_link")", R"(name="left_knee_link" gravcomp="1")",
            "'left_knee_link' has gravity compensation"},
           {R"(<geom contype="2")", R"(<geom condim="4" contype="2")", "a condim other than 3"},
           {R"(<geom contype="2")", R"(<geom solref="0.05 1" contype="2")",
            "different priority, solref"},
           {R"(<geom contype="2")", R"(<geom margin="0.01" contype="2")", "a margin or a gap"},
           {"</worldbody>",
            R"(<body name="post" pos="5 0 0"><geom size="0.1"/></body></worldbody>)",
            "'post' is not part of the robot"}}) {
    v1::TaskBundle bundle = Task("x2-walk")->bundle;
    bundle.mutable_mjcf()->replace(bundle.mjcf().find(before), before.size(), after);
    const auto compiled = CompiledTask::Create(bundle).value();
    EXPECT_EQ(compiled->engine, v1::ENGINE_MUJOCO);
    EXPECT_THAT(compiled->engine_note, HasSubstr(reason));
    EXPECT_THAT(ProbeSha256(compiled), IsOk());
  }
  for (const auto& file : std::filesystem::directory_iterator(Configs() / "tasks"))
    EXPECT_EQ(Task(file.path())->engine, v1::ENGINE_BATCHED) << file.path();
}

}  // namespace

}  // namespace stride
