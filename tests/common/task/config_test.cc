#include "absl/strings/str_replace.h"
#include "common/task/task.h"
#include "common/task/yaml_writer.h"
#include "tests/support.h"

namespace stride {

namespace {

class ConfigTest : public testing::Test {
 protected:
  absl::Status Load(std::string_view text) {
    return TryTask(folder_.Write("t.yaml", text)).status();
  }
  absl::Status LoadWithRobot(std::string_view from, std::string_view to) {
    const std::string robot = ReadFile(Configs() / "robots/x2.yaml", 1 << 20).value();
    folder_.Write("mine.yaml", absl::StrReplaceAll(robot, {{from, to}}));
    folder_.Write("x2.xml", ReadFile(Configs() / "robots/x2.xml", 1 << 20).value());
    return Load("extend: x2-walk\nrobot: mine.yaml\n");
  }

  TemporaryFolder folder_;
};

TEST_F(ConfigTest, AMisspeltKeyGetsItsLineAndTheChoices) {
  EXPECT_THAT(Load("extend: x2-walk\nppo:\n  clipp: 0.1\n"),
              FailsWith("t.yaml:3", "clipp", "clip, entropy"));
}

TEST_F(ConfigTest, EveryMistakeIsListedAtOnce) {
  EXPECT_THAT(Load("extend: x2-walk\nppo: {epochs: many}\nphysics: {collisions: feet}\nseed: -1\n"),
              FailsWith("t.yaml:2", "a whole number", "t.yaml:3", "all, soles", "t.yaml:4",
                        "valid values: 0 to"));
}

TEST_F(ConfigTest, ANewCurriculumTakesItsKeysFromInheritedOnes) {
  const v1::Task task =
      TryTask(folder_.Write("t.yaml",
                            "extend: x2-robust\ncurricula:\n"
                            "  speed: {from: {commands.vx_m_s.max: 0.3}, over_steps: [0, 1000]}\n"))
          .value()
          ->bundle.task();
  EXPECT_EQ(task.curricula().at("speed").from().at("commands.vx_m_s.max"), 0.3);
  EXPECT_FALSE(task.curricula().at("harden").from().contains("commands.vx_m_s.max"));
  EXPECT_TRUE(task.curricula().at("harden").from().contains("commands.vx_m_s.min"));
}

TEST_F(ConfigTest, AMergeKeyAddsWhatAMappingLacks) {
  const v1::Task task =
      Task(folder_.Write("t.yaml",
                         "extend: x2-walk\nreward:\n  terms:\n    alive: &a {weight: 3, cap: 7}\n"
                         "    contact: {<<: [*a, {cap: 8}], weight: 2}\n"))
          ->bundle.task();
  EXPECT_EQ(task.reward().terms().at("contact").weight(), 2);
  EXPECT_EQ(task.reward().terms().at("contact").cap(), 7);
  EXPECT_THAT(Load("extend: x2-walk\nppo: &a {<<: [*a, *a]}\n"), FailsWith("t.yaml:2", "merged"));
}

TEST_F(ConfigTest, ATasksOwnNameIsNotInherited) {
  EXPECT_EQ(Task(folder_.Write("t.yaml", "name: mine\nextend: x2-walk\n"))->bundle.name(), "mine");
  EXPECT_EQ(Task(folder_.Write("more.yaml", "extend: t.yaml\n"))->bundle.name(), "more");
  EXPECT_THAT(Load("name: ../up\nextend: x2-walk\n"), FailsWith("t.yaml:1", "folder"));
}

TEST_F(ConfigTest, ImpossibleValuesAreRefused) {
  for (const auto& [setting, cause] : std::vector<std::pair<std::string, std::string>>{
           {"randomization.friction=[2,1]", "above the maximum"},
           {"ppo.gamma=.nan", "a number"},
           {"steps=600.000", "ambiguous"},
           {"physics.rate_hz=130", "whole multiple"},
           {"randomization.trunk_added_mass_kg=[-30,0]", "weighs only"},
           {"reward.terms.alve.weight=1", "alive"},
           {"reward.terms.alive.std=1", "takes no parameters"},
           {"reward.terms.feet_arc.power=1", "std, target"},
           {"reward.terms.alive.shape=kernel", "shape_scale"},
           {"observation.actor=[{name: friction}]", "unknown input 'friction'"},
           {"networks.actor=[33]", "even"},
           {"curricula.a={from: {ppo.clip: 0.1}, raise_above: {alive: 0.5}}",
            "a curriculum can move"},
           {"robot=x3", "x2"}}) {
    EXPECT_THAT(TryTask("x2-walk", {setting}), FailsWith(cause)) << setting;
  }
}

TEST_F(ConfigTest, AnUnknownJointOrLinkListsTheModels) {
  EXPECT_THAT(LoadWithRobot("left_knee_joint", "left_nee_joint"),
              FailsWith("mine.yaml:", "left_nee_joint", "left_knee_joint"));
  EXPECT_THAT(LoadWithRobot("imu_link: pelvis", "imu_link: torso"),
              FailsWith("mine.yaml:4", "torso", "pelvis"));
}

TEST_F(ConfigTest, FilesAsPeopleSaveThemReadAsTheCleanOne) {
  const auto read = [&](std::string_view text) {
    return Serialize(Task(folder_.Write("t.yaml", text))->bundle);
  };
  const std::string clean = read("extend: x2-walk\nsteps: 2000000\nppo:\n  entropy: 0.001\n");
  EXPECT_EQ(read("\xEF\xBB\xBF"
                 "extend: x2-walk\r\nsteps: 2e6\r\nppo:\r\n  entropy: 1e-3\r\n"),
            clean);
  EXPECT_EQ(read("---\nextend: \"x2-walk\"\nsteps: 2_000_000 # 步\nppo: {entropy: .001}"), clean);
}

TEST_F(ConfigTest, CharactersThatEditorsHideAreNamed) {
  EXPECT_THAT(Load("extend: x2-walk\nsteps:\xC2\xA0"
                   "5\nseed: 1\n"),
              FailsWith("no-break space"));
  EXPECT_THAT(Load("extend: x2-walk\rseed: 1\r"), FailsWith("not CR"));
  EXPECT_THAT(Load("ppo:\n\tclip: 0.1\n"), FailsWith("not tabs"));
}

TEST_F(ConfigTest, CyclesAndAliasBombsAreRefused) {
  folder_.Write("other.yaml", "extend: t.yaml\n");
  EXPECT_THAT(Load("extend: other.yaml\n"), FailsWith("cycle"));
  std::string bomb = "extend: x2-walk\na0: &a0 [x, x]\n";
  for (int i = 1; i < 60; ++i)
    absl::StrAppend(&bomb, "a", i, ": &a", i, " [*a", i - 1, ", *a", i - 1, "]\n");
  EXPECT_THAT(Load(bomb + "networks: {actor: *a59}\n"), FailsWith("a0"));
  EXPECT_THAT(Load(std::string(100000, '[')), FailsWith("not valid YAML: nested over"));
  EXPECT_THAT(Load(std::string(2 << 20, '#')), FailsWith("t.yaml"));
}

TEST_F(ConfigTest, NullRemovesAnInheritedEntryButAnEmptyKeyDoesNot) {
  const auto terms = [&](std::string_view text) {
    return Task(folder_.Write("t.yaml", text))->bundle.task().reward().terms();
  };
  EXPECT_FALSE(terms("extend: x2-walk\nreward:\n  terms:\n    alive: null\n").contains("alive"));
  EXPECT_TRUE(terms("extend: x2-walk\nreward:\n  # scale: 2\nseed: 2\n").contains("alive"));
}

TEST_F(ConfigTest, EveryShippedTaskReadsBackFromItsRunFolderForm) {
  for (const auto& file : std::filesystem::directory_iterator(Configs() / "tasks")) {
    const v1::TaskBundle bundle = Task(file.path())->bundle;
    folder_.Write("robot.yaml", ToYaml(bundle.robot()));
    folder_.Write("robot.xml", bundle.mjcf());
    const Path copy = folder_.Write(file.path().filename(), ToYaml(bundle.task()));
    EXPECT_EQ(Serialize(Task(copy)->bundle), Serialize(bundle)) << file.path();
  }
}

TEST(PublishedTaskTest, HasThePublishedInputsAndSettings) {
  const auto compiled = Task("x2-published");
  const v1::Task& task = compiled->bundle.task();
  EXPECT_EQ(compiled->path.input_size(), 705);
  EXPECT_EQ(compiled->shape.critic_mirror().sources_size(), 50);
  EXPECT_EQ(compiled->robot->substeps, 10);
  EXPECT_EQ(UpdatesFor(task, task.steps()), 5000);
  EXPECT_DOUBLE_EQ(compiled->robot->joints[0].torque_limit_nm, 102);
  std::map<std::string, double> weights;
  for (const auto& [name, term] : task.reward().terms()) weights[name] = term.weight();
  EXPECT_EQ(
      weights,
      (std::map<std::string, double>{
          {"tracking_lin_vel", 1},  {"tracking_ang_vel", 0.8},  {"lin_vel_z", -2},
          {"ang_vel_xy", -0.16},    {"orientation", -1},        {"base_height", -3},
          {"dof_acc", -2.5e-7},     {"dof_vel", -1e-3},         {"dof_pos_limits", -5},
          {"hip_pos", -0.5},        {"ankle_pos", -1},          {"action_rate", -0.01},
          {"feet_air_time", 5},     {"feet_swing_height", -30}, {"contact", 0.5},
          {"contact_no_vel", -0.1}, {"stand_still", 0},         {"feet_lateral_deviation", -10},
          {"roll_outward", -0.05},  {"collision", -1},          {"alive", 0.15}}));
  const v1::Ppo& ppo = task.ppo();
  EXPECT_THAT((std::vector<double>{ppo.learning_rate(), ppo.adaptation().target_kl(), ppo.clip(),
                                   ppo.entropy(), ppo.gamma(), ppo.lambda()}),
              ElementsAre(1e-4, 0.003, 0.08, 0.001, 0.99, 0.95));
  EXPECT_THAT((std::vector{ppo.epochs(), ppo.minibatches(), task.rollout().steps(),
                           task.checkpoints().every_updates()}),
              ElementsAre(3, 8, 32, 100));
  EXPECT_THAT(task.networks().actor(), ElementsAre(512, 256, 128));
  EXPECT_EQ(task.control().action_scale_rad(), 0.2);
  EXPECT_EQ(TaskAt(task, {}).randomization().push().speed_m_s(), 1.5);
  EXPECT_EQ(task.randomization().friction().min(), 0.12);
}

}  // namespace

}  // namespace stride
