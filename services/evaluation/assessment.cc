#include "services/evaluation/assessment.h"

#include "actor/evaluation/gait_analyzer.h"
#include "common/base/numbers.h"
#include "common/task/task.h"
#include "services/evaluation/local_runner.h"

namespace stride {

namespace {

constexpr int kShoveEpisodes = 4, kBisections = 5, kGridEpisodes = 10;
constexpr double kShoveLengthS = 8, kGridLengthS = 10, kHardestShoveMPerS = 4,
                 kRecoveryShoveMPerS = 0.5;

// Rows of a [name][size] array, by name.
Json Named(const std::vector<std::string>& names, std::span<const double> values) {
  Json rows = Json::object();
  const size_t size = values.size() / names.size();
  for (size_t i = 0; i < names.size() && size > 0; ++i) {
    const auto row = Row(values, i, size);
    rows[names[i]] = size == 1 ? Json(row[0]) : Json(std::vector(row.begin(), row.end()));
  }
  return rows;
}

Json GaitJson(const RobotModel& robot, const v1::GaitReport& gait) {
  const std::vector<std::string> joints = NamesOf(robot.joints);
  const std::vector<std::string> feet{"left", "right"};
  Json json = ToJson(gait);
  // Every episode fell before the scored time, and a zero would read as a fine result.
  if (gait.weight_n() == 0) std::fill(json.begin(), json.end(), nullptr);
  json.erase("recovery_s");
  json["joint_power_w"] = Named(joints, View(gait.joint_power_w()));
  json["peak_torque_nm"] = Named(joints, View(gait.peak_torque_nm()));
  json["contact_time_s"] = Named(feet, View(gait.contact_time_s()));
  json["duty_factor"] = Named(feet, View(gait.duty_factor()));
  json["torque_over_cycle_nm"] = Named(joints, View(gait.torque_over_cycle_nm()));
  json["ground_force_over_cycle_n"] = Named(feet, View(gait.ground_force_over_cycle_n()));
  return json;
}

v1::TestSlice SweepTest(const Subject& subject, const AssessOptions& options, int episodes,
                        double length_s) {
  v1::TestSlice test = subject.tests().Sample(options.conditions, options.seed, episodes, length_s);
  test.mutable_conditions()->clear_random_shoves();
  test.set_on_training_engine(options.quick_sweeps || options.batched);
  return test;
}

absl::StatusOr<Json> Recovery(const Subject& subject, const AssessOptions& options) {
  constexpr std::array kDirections{"forward", "left", "backward", "right"};
  std::vector tests(kDirections.size(), SweepTest(subject, options, kShoveEpisodes, kShoveLengthS));
  const auto shove = [&](const std::array<double, 4>& speeds_m_s, double more_m_s, bool with_gait) {
    for (size_t d = 0; d < tests.size(); ++d) {
      tests[d].mutable_conditions()->set_shove_direction_deg(90.0 * d);
      tests[d].mutable_conditions()->set_shove_m_s(speeds_m_s[d] + more_m_s);
    }
    return RunTests(subject, tests, with_gait);
  };
  std::array<double, 4> survived_m_s{};
  for (int round = 1; round <= kBisections; ++round) {
    const double more_m_s = kHardestShoveMPerS / (1 << round);
    ABSL_ASSIGN_OR_RETURN(const auto outcomes, shove(survived_m_s, more_m_s, false));
    for (size_t d = 0; d < tests.size(); ++d)
      survived_m_s[d] += outcomes[d].summary.upright() == 1 ? more_m_s : 0;
  }
  ABSL_ASSIGN_OR_RETURN(const auto outcomes, shove({}, kRecoveryShoveMPerS, true));
  Json json;
  for (size_t d = 0; d < tests.size(); ++d) {
    json[kDirections[d]] = {
        {"largest_push_m_s", survived_m_s[d]},
        {"recovery_s", outcomes[d].summary.upright() == 1 && !HasFootsteps(subject.task())
                           ? Json(outcomes[d].gait.recovery_s())
                           : Json()}};
  }
  return json;
}

absl::StatusOr<Json> Grid(const Subject& subject, const AssessOptions& options) {
  const v1::Randomization& trained = subject.task().randomization();
  const RobotModel& robot = *subject.compiled->test_robot;
  const double trunk_kg = robot.nominal->body_mass[robot.payload];
  // From zero to twice the trained limit, or to `at_least`.
  const auto rising = [](double limit, double at_least, double most) {
    std::vector<double> values;
    for (int i = 0; i <= 6; ++i)
      values.push_back(std::round(100 * std::min(most, std::max(2 * limit, at_least)) * i / 6) /
                       100);
    return values;
  };
  const double unit_kg = std::max(trunk_kg / 6, trained.trunk_added_mass_kg().max() / 2);
  const double removed_unit_kg = std::min(unit_kg, 0.8 * trunk_kg / 3);
  std::vector<double> payloads_kg;
  for (const double units : {-3, -2, 0, 2, 3, 4, 6})
    payloads_kg.push_back(std::round(10 * units * (units < 0 ? removed_unit_kg : unit_kg)) / 10);
  struct Axis {
    const char* name;
    void (v1::Conditions::*set)(double);
    std::vector<double> values;
    double trained_min, trained_max;
  };
  const std::array axes{
      Axis{"friction",
           &v1::Conditions::set_friction,
           {std::min(0.05, trained.friction().min() / 2), 0.1, 0.2, 0.4, 0.6, 1.2,
            std::max(2.5, 1.25 * trained.friction().max())},
           trained.friction().min(),
           trained.friction().max()},
      Axis{"payload_kg", &v1::Conditions::set_payload_kg, payloads_kg,
           trained.trunk_added_mass_kg().min(), trained.trunk_added_mass_kg().max()},
      Axis{"delay_ms", &v1::Conditions::set_delay_ms,
           rising(trained.actuation_delay_ms().max(), 60, 200), trained.actuation_delay_ms().min(),
           trained.actuation_delay_ms().max()},
      Axis{"push_m_s", &v1::Conditions::set_push_m_s, rising(trained.push().speed_m_s(), 1.5, 10),
           0, trained.push().speed_m_s()}};
  // An adopted policy does not say what it was trained on.
  const bool known = subject.policy->description().origin().adopted_from().empty();
  Json grid;
  for (const Axis& axis : axes) {
    std::vector tests(
        axis.values.size(),
        SweepTest(subject, options, std::min(kGridEpisodes, options.episodes), kGridLengthS));
    for (size_t i = 0; i < tests.size(); ++i)
      (tests[i].mutable_conditions()->*axis.set)(axis.values[i]);
    ABSL_ASSIGN_OR_RETURN(const auto outcomes, RunTests(subject, tests, false));
    for (size_t i = 0; i < tests.size(); ++i) {
      const v1::TestSummary& summary = outcomes[i].summary;
      grid[axis.name].push_back(
          {{"value", axis.values[i]},
           {"trained",
            known && axis.values[i] >= axis.trained_min && axis.values[i] <= axis.trained_max},
           {"upright", summary.upright()},
           {"interval", ConfidenceInterval(summary.upright(), summary.episodes())}});
    }
  }
  return grid;
}

}  // namespace

absl::StatusOr<Json> Assess(const Subject& subject, const AssessOptions& options) {
  ABSL_RETURN_IF_ERROR(subject.Check(options.conditions));
  TestSubject tests = subject.tests();
  if (options.commands) tests.trained = *options.commands;
  v1::TestSlice test =
      options.verdict
          ? tests.WalkTest(options.conditions, options.seed, 1, kGridLengthS)
          : tests.WalkTest(options.conditions, options.seed, options.episodes, options.length_s);
  test.set_on_training_engine(options.batched);
  ABSL_ASSIGN_OR_RETURN(
      Evaluation evaluation,
      Evaluate(subject, test, options.trials ? std::optional(options.episodes) : std::nullopt));
  if (options.verdict) evaluation.verdict = *options.verdict;
  const v1::TestSummary& summary = evaluation.verdict.walk_test();
  Json json = VerdictJson(evaluation.verdict);
  if (!summary.has_plans()) json["commands_held"] = !options.conditions.beyond_range();
  json["upright_interval"] = ConfidenceInterval(summary.upright(), summary.episodes());
  json.update(GaitJson(*subject.compiled->test_robot, evaluation.gait));
  // These judge a robot against a velocity command.
  if (summary.has_plans()) {
    for (const char* key : {"velocity_error_m_s", "trajectory_error_m"}) json.erase(key);
  }
  if (options.recovery) {
    ABSL_ASSIGN_OR_RETURN(json["recovery"], Recovery(subject, options));
  }
  if (options.grid) {
    ABSL_ASSIGN_OR_RETURN(json["grid"], Grid(subject, options));
  }
  json.update(ProvenanceJson(subject, options.batched));
  return json;
}

Json ProvenanceJson(const Subject& subject, bool batched) {
  const std::string model = subject.ModelName();
  return {{"model", model.empty() ? Json() : Json(model)},
          {"engine", batched ? "batched" : "mujoco"},
          {"notes", subject.Notes()},
          {"policy_sha256", subject.policy->sha256()},
          {"origin", ToJson(subject.policy->description().origin())}};
}

std::array<double, 2> ConfidenceInterval(double share, int count) {
  const double k = Square(1.96) / count;
  const double half_width = std::sqrt(k * share * (1 - share) + k * k / 4);
  return {std::max(0.0, (share + k / 2 - half_width) / (1 + k)),
          std::min(1.0, (share + k / 2 + half_width) / (1 + k))};
}

}  // namespace stride
