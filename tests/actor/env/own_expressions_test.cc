#include "actor/env/environment.h"
#include "actor/env/signal_table.h"
#include "actor/evaluation/task_review.h"
#include "actor/physics/mujoco/mujoco_scene.h"
#include "actor/worker.h"
#include "tests/support.h"

namespace stride {

namespace {

// The X2 with exact sensors and only these rewards, after some steps of a crouch that leans.
struct Moved {
  explicit Moved(std::vector<std::string> settings, int steps = 8)
      : environment(Compiled(std::move(settings))) {
    environment.Reset(OnlyLane(0));
    for (int step = 0; step < steps; ++step) {
      environment.Observe(OnlyLane(0));
      outcome = environment.Step(
          OnlyLane(0), std::vector<float>{-1, 0.5, 0, 0.1F * step, 0, 0, 0, 0, 0.5, 0, 0, 0});
    }
  }
  static std::shared_ptr<const CompiledTask> Compiled(std::vector<std::string> settings) {
    settings.insert(settings.begin(),
                    {"observation.noise_level=0", "reward=null",
                     "reward={clip_at_zero: false, terms: {z: {weight: 0, expr: '1'}}}"});
    return Task("x2-walk", settings);
  }

  Environment environment;
  StepOutcome outcome;
};

double ValueOf(const std::string& expression) {
  return Moved({"reward.terms.own={weight: 50, expr: '" + expression + "'}"})
      .environment.reward()
      .total()[0];
}

TEST(OwnRewardTest, SeesWhatMujocoComputesForLinksAndJointsChosenByName) {
  Moved robot({});
  const BodyState state = robot.environment.simulation().StateOf(0);
  MujocoScene scene(robot.environment.simulation().robot());
  scene.Show(robot.environment.simulation().physics(), 0);
  const auto body = [&](const char* name) { return mj_name2id(scene.model(), mjOBJ_BODY, name); };
  EXPECT_NEAR(ValueOf("link_pos(\"left_elbow_link\").y"),
              scene.data()->xpos[3 * body("left_elbow_link") + 1], 1e-4);
  EXPECT_NEAR(ValueOf("torso_up.x"), scene.data()->xmat[9 * body("torso_link") + 2], 1e-4);
  EXPECT_NEAR(ValueOf("link_ahead(\"torso_link\").y"),
              scene.data()->xmat[9 * body("torso_link") + 3], 1e-4);
  EXPECT_NEAR(ValueOf("foot_up[left].x"), scene.data()->xmat[9 * body("left_ankle_roll_link") + 2],
              5e-3);
  const JointValues& angles_rad = state.exact.joint_positions_rad;
  EXPECT_NEAR(ValueOf("sum(joint_angle[joints(\"left_hip_*\")])"),
              angles_rad[0] + angles_rad[1] + angles_rad[2], 1e-5);
  EXPECT_NEAR(ValueOf("joint_angle[knee and right_joints]"), angles_rad[9], 1e-5);
  EXPECT_NEAR(ValueOf("total_power"), 50 * state.work_j, 1e-3);
  EXPECT_NEAR(ValueOf("time"), 0.16, 1e-6);
  EXPECT_NEAR(ValueOf("(actions + 10 * previous_actions + 100 * older_actions)[3]"), 56.7, 1e-4);
}

TEST(OwnRewardTest, ACurriculumMovesItsParameters) {
  Moved robot({"reward.terms.own={weight: 50, expr: 'gain^2', params: {gain: 3}}",
               "curricula.own={from: {reward.terms.own.params.gain: 1}, stages: 2, over_fraction: "
               "[0, 1]}"});
  EXPECT_FLOAT_EQ(robot.environment.reward().total()[0], 1);
  v1::Levels levels;
  (*levels.mutable_stages())["own"] = 1;
  robot.environment.SetLevels(levels);
  robot.environment.Step(OnlyLane(0), std::vector<float>(12));
  EXPECT_FLOAT_EQ(robot.environment.reward().total()[0], 4);
}

TEST(OwnFallTest, EndsTheEpisodeAndItsPenaltyIsNotClippedAway) {
  const std::vector<std::string> settings{"episode.fall_when={late: time > 0.09, never: '0'}",
                                          "reward.clip_at_zero=true",
                                          "reward.terms.own={weight: -50, expr: 2 * fell}"};
  EXPECT_EQ(Moved(settings, 4).outcome.fell, 0);
  const Moved fallen(settings, 5);
  EXPECT_EQ(fallen.outcome.fell, OnlyLane(0));
  EXPECT_FLOAT_EQ(fallen.environment.reward().total()[0], -2);
}

TEST(OwnInputTest, APolicyFileComputesWhatTrainingDidAndDeclaresWhatItNeeds) {
  const std::vector<std::string> settings{
      "observation.history=1", "ppo.mirror=none",
      "observation.actor=[{name: own, scale: 2, expr: 'list(joint_pos[joints(\"*_knee_*\")], "
      "sum((joint_max - joint_angle)[hip_roll]), com_base.z)'}]"};
  Moved robot(settings);
  robot.environment.Observe(OnlyLane(0));
  const auto policy = Policy::Parse(RandomPolicy(*Moved::Compiled(settings))->bytes()).value();
  SensorFrame sensors = robot.environment.simulation().StateOf(0).exact;
  PolicyRunner runner = policy->Runner();
  runner.Step(sensors, {});
  EXPECT_THAT(runner.stepper().history(0),
              Pointwise(FloatNear(1e-5), robot.environment.stepper().history(0)));
  EXPECT_NEAR(runner.stepper().history(0)[1], 2 * (sensors.joint_positions_rad[9] - 0.5303), 1e-5);
  sensors.body_points.reset();
  EXPECT_THAT(policy->path().MissingEstimate(sensors), HasSubstr("com_base_m"));
}

TEST(OwnInputTest, ItsMirrorIsFoundOrItIsRefused) {
  const auto mirror_of = [](const std::string& expression) {
    const v1::MirrorMap map =
        Task("x2-walk", {"observation.critic=[{name: own, expr: '" + expression + "'}]"})
            ->shape.critic_mirror();
    std::vector<int> signed_places(map.sources_size());
    for (int i = 0; i < map.sources_size(); ++i)
      signed_places[i] = static_cast<int>(map.signs(i)) * (1 + map.sources(i));
    return signed_places;
  };
  EXPECT_THAT(mirror_of("to_yaw(foot_pos - base_pos).xy"), ElementsAre(3, -4, 1, -2));
  EXPECT_THAT(mirror_of("foot_force.z > 100"), ElementsAre(2, 1));
  EXPECT_THAT(mirror_of("list(joint_vel[hip_roll], base_yaw, in_swing)"),
              ElementsAre(-2, -1, -3, 5, 4));
  EXPECT_THAT(mirror_of("list(link_up(\"left_knee_link\").y, link_up(\"right_knee_link\").y, "
                        "link_pos(\"pelvis\").z)"),
              ElementsAre(-2, -1, 3));
  const std::string lopsided = "observation.critic=[{name: own, expr: 'air_time[left]'}]";
  EXPECT_THAT(TryTask("x2-walk", {lopsided}), FailsWith("give it both sides"));
  EXPECT_THAT(TryTask("x2-walk", {lopsided, "ppo.mirror=none"}), IsOk());
}

// Each is in the table, compiles, and has a mirror image: so no signal that changes lacks a layout.
TEST(OwnInputTest, EverySignalCanBeAnInputAndItsRolloutDoesNotDependOnShards) {
  std::vector<std::string> actor, critic;
  for (const SignalKind& kind : SignalKinds()) {
    const bool needs_more = kind.name.starts_with("footstep") || kind.name == "sole_target" ||
                            kind.name == "joint_pos_error";
    const bool constant = kind.name.starts_with("left") || kind.name.starts_with("right") ||
                          kind.name == "joint_min" || kind.name == "joint_max";
    if (kind.meaning.empty() || needs_more || constant || kind.name.ends_with(")") ||
        kind.name == "phase")
      continue;
    const std::string input = absl::StrCat("{name: own_", kind.name, ", expr: ", kind.name, "}");
    critic.push_back(input);
    if (kind.measurable && kind.name != "base_pos") actor.push_back(input);
  }
  const auto compiled = Task(
      "x2-walk", {"observation.actor=[" + absl::StrJoin(actor, ",") + "]",
                  "observation.critic=[" + absl::StrJoin(critic, ",") + "]", "episode.length_s=0.3",
                  "rollout.steps=10",
                  "randomization={punch: {interval_s: 0.1, force_n: 50}, quiet_probability: 0.5}"});
  const Network network = NetworkFor(*compiled, RandomWeights(*compiled, 0.001)).value();
  // The second of two batches, by a worker that did the first or that did something else.
  const auto second_batch = [&](bool disturbed) {
    Worker worker(compiled);
    v1::WorkItem item, other;
    v1::WorkResult result;
    other.mutable_rollout()->set_first_environment(100);
    for (int i = 0; i < 9; ++i)
      item.mutable_rollout()->add_states(), other.mutable_rollout()->add_states();
    std::string all;
    for (int batch = 0; batch < 2; ++batch) {
      if (disturbed) worker.Do(other, network, &result);
      worker.Do(item, network, &result);
      *item.mutable_rollout()->mutable_states() = result.segment().next_states();
      all += Serialize(result.segment());
    }
    EXPECT_EQ(result.segment().divergence(), "");
    return Sha256(all);
  };
  EXPECT_EQ(second_batch(true), second_batch(false));
}

TEST(OwnExpressionTest, AMistakeNamesItsLineAndColumnInTheFileAndTheValidSignals) {
  const TemporaryFolder folder;
  const auto error = [&](const std::string& text) {
    return ErrorOf(TryTask(folder.Write("my.yaml", "extend: x2-walk\n" + text)));
  };
  EXPECT_THAT(error("reward:\n  terms:\n    own: {weight: 1, expr: \"1 + base_hight\"}\n"),
              AllOf(HasSubstr("my.yaml:4:33: reward.terms.own.expr: unknown signal 'base_hight'"),
                    HasSubstr("base_height, ")));
  EXPECT_THAT(error("reward:\r\n  terms:\r\n    own:\r\n      weight: 1\r\n      expr: > # "
                    "Long.\r\n        sum(air_time)\r\n          + nought\r\n"),
              HasSubstr("my.yaml:8:13:"));
  EXPECT_THAT(error("episode:\n  fall_when:\n    low: feet_height < 0\n"),
              HasSubstr("gives 2 numbers"));
  EXPECT_THAT(error("episode:\n  fall_when:\n    low: link_pos('hed').z < 1\n"),
              AllOf(HasSubstr("my.yaml:4:19:"), HasSubstr("head_pitch_link")));
  EXPECT_THAT(
      error("observation:\n  actor:\n    - {name: own, expr: 2 * feet_height}\n"),
      HasSubstr(
          "my.yaml:4:29: observation.actor.0.expr: a policy can use only what a robot measures"));
  EXPECT_THAT(error("reward: {terms: {own: {weight: 1, expr: max(time, 1)}}}\n"),
              HasSubstr("put an expression in quotes"));
  EXPECT_THAT(error("reward: {terms: {own: {weight: 1, expr: time, std: 2}}}\n"),
              HasSubstr("`params`"));
  EXPECT_THAT(error("reward: {terms: {own: {weight: 1, expr: 'air_time[k]', params: {k: 0}}}}\n"),
              HasSubstr("an index is a constant"));
}

std::string Objections(const std::vector<std::string>& settings) {
  std::string answers;
  for (const Finding& finding : ReviewTask(Task("x2-walk", settings)))
    answers += finding.passed ? "" : finding.answer;
  return answers;
}

TEST(ReviewTest, FindsALopsidedRewardAndOneThatPaysForMarchingOrStanding) {
  EXPECT_THAT(Objections({"reward.terms.own={weight: 1, expr: 'sum(air_time)'}"}), IsEmpty());
  EXPECT_THAT(Objections({"reward.terms.own={weight: 1, expr: 'air_time[left]'}"}),
              HasSubstr("not own"));
  EXPECT_THAT(Objections({"reward.terms={tracking_lin_vel: null, tracking_mean_lin_vel: null}"}),
              HasSubstr("marching on the spot"));
  EXPECT_THAT(Objections({"reward.terms.joint_power.weight=-0.3"}),
              HasSubstr("joint_power costs the walk most"));
  EXPECT_THAT(Objections({"reward.terms.action_rate.weight=-300"}),
              HasSubstr("action_rate costs the walk most"));
}

}  // namespace

}  // namespace stride
