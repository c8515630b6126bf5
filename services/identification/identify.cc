#include "services/identification/identify.h"

#include <iostream>

#include "actor/identification/fitted_model.h"
#include "actor/identification/motor_fit.h"
#include "common/task/task_loader.h"
#include "common/task/yaml_writer.h"
#include "services/evaluation/local_runner.h"
#include "services/identification/log_reader.h"
#include "services/platform/process.h"
#include "services/platform/table.h"
#include "services/reports/page.h"

namespace stride {

namespace {

constexpr const char* kQuantityNames[] = {"rotor_inertia_kg_m2", "damping_nm_s_rad", "friction_nm",
                                          "gain", "offset_rad"};
constexpr size_t kPlottedSamples = 2000;

// The fit's values where the logs determine them, and the model's elsewhere.
MotorModel Trusted(const RobotModel& robot, const MotorFit& fit) {
  MotorModel trusted = MotorModel::Of(robot);
  for (int j = 0; j < std::ssize(trusted.joints); ++j) {
    for (int quantity = 0; quantity < MotorModel::kQuantities; ++quantity) {
      // A value that is vague may still be clearly not the model's.
      const double fitted = fit.values.joints[j][quantity];
      double& value = trusted.joints[j][quantity];
      if (fit.Determines(j, quantity) ||
          std::abs(fitted - value) > 3 * fit.deviations.joints[j][quantity])
        value = fitted;
    }
  }
  return trusted;
}

// Ranges that cover three standard deviations for every driven joint that was logged.
std::string TaskYaml(const RobotModel& robot, const MotorFit& fit, const MotorModel& trusted,
                     const std::string& base) {
  std::string text = absl::StrCat(
      "# The ranges cover three standard deviations of the fit for the driven joints, and a margin "
      "for\n"
      "# what changes with wear and heat.\nextend: ",
      base, "\nrobot: robot.yaml\nrandomization:\n");
  struct Key {
    const char* name;
    MotorModel::Quantity quantity;
    // The range always covers the first, and never goes beyond the second.
    std::pair<double, double> least, most;
  };
  for (const auto& [name, quantity, least, most] :
       {Key{"rotor_inertia_factor", MotorModel::kRotorInertia, {0.9, 1.1}, {0.4, 2.5}},
        Key{"joint_friction_factor", MotorModel::kFriction, {0.7, 1.3}, {0.1, 3}},
        Key{"motor_strength_factor", MotorModel::kGain, {0.95, 1.05}, {0.5, 1.5}},
        Key{"encoder_offset_rad", MotorModel::kOffset, {-0.005, 0.005}, {-0.05, 0.05}}}) {
    auto [low, high] = least;
    for (int j = 0; j < robot.driven; ++j) {
      const double value = fit.values.joints[j][quantity],
                   margin = 3 * fit.deviations.joints[j][quantity];
      // What the robot file cannot hold counts only where it is known.
      const bool factor =
          quantity == MotorModel::kRotorInertia || quantity == MotorModel::kFriction;
      if (!std::isfinite(margin) || (!factor && !fit.Determines(j, quantity))) continue;
      const double unit = factor ? std::max(trusted.joints[j][quantity], 1e-9) : 1;
      low = std::max(most.first, std::min(low, (value - margin) / unit));
      high = std::min(most.second, std::max(high, (value + margin) / unit));
    }
    // Training mirrors left and right.
    if (quantity == MotorModel::kOffset) low = -(high = std::max(high, -low));
    absl::StrAppendFormat(&text, "  %s: [%.3g, %.3g]\n", name, low, high);
  }
  if (fit.DeterminesDelay()) {
    // The policy's own time, and a late step, come on top.
    const double delay_ms = 1000 * fit.values.delay_s;
    absl::StrAppendFormat(&text, "  actuation_delay_ms: [%.0f, %.0f]\n",
                          std::max(0.0, delay_ms - 4), delay_ms + 10);
  }
  return text;
}

Json FitJson(const RobotModel& robot, const MotorFit& fit) {
  Json json{{"delay_ms",
             {{"value", 1000 * fit.values.delay_s},
              {"deviation", 1000 * fit.deviations.delay_s},
              {"determined", fit.DeterminesDelay()}}},
            {"joints", Json::object()}};
  const MotorModel before = MotorModel::Of(robot);
  for (int j = 0; j < std::ssize(robot.joints); ++j) {
    for (int quantity = 0; const char* name : kQuantityNames) {
      if (std::isfinite(fit.deviations.joints[j][quantity]))
        json["joints"][robot.joints[j].name][name] = {
            {"value", fit.values.joints[j][quantity]},
            {"deviation", fit.deviations.joints[j][quantity]},
            {"determined", fit.Determines(j, quantity)},
            {"before", before.joints[j][quantity]}};
      ++quantity;
    }
  }
  return json;
}

// How the model as it was, and the fitted one, play a log. `plots` gains the motions.
Json PlayedJson(const std::shared_ptr<const RobotModel>& robot, const MotorFit& fit,
                const JointLog& log, bool fitted, Json* plots) {
  LogPlayer player(robot, log);
  const auto played = player.Play(std::array{MotorModel::Of(*robot), fit.values});
  const std::vector<int>& compared = player.compared();
  const std::array errors_rad{AngleErrorsRad(log, compared, played[0]),
                              AngleErrorsRad(log, compared, played[1])};
  const size_t joints = robot->joints.size(), shown = std::min(compared.size(), kPlottedSamples);
  const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4; };
  Json plot{{"name", log.name}, {"fitted", fitted}, {"joints", Json::object()}};
  for (size_t row = 0; row < shown; ++row)
    plot["times_s"].push_back(
        rounded(log.samples[compared[row]].measured_s - log.samples[0].time_s));
  std::array<double, 2> squares{};
  for (size_t j = 0; j < joints; ++j) {
    if (!log.logged[j]) continue;
    for (int i = 0; i < 2; ++i)
      squares[i] += Square(errors_rad[i][j]) / std::ranges::count(log.logged, true);
    Json& motion = plot["joints"][robot->joints[j].name];
    for (size_t row = 0; row < shown; ++row) {
      motion["measured"].push_back(rounded(log.samples[compared[row]].angles_rad[j]));
      motion["before"].push_back(rounded(played[0][row * joints + j]));
      motion["after"].push_back(rounded(played[1][row * joints + j]));
    }
  }
  plots->push_back(std::move(plot));
  return {{"name", log.name},
          {"fitted", fitted},
          {"error_before_rad", std::sqrt(squares[0])},
          {"error_after_rad", std::sqrt(squares[1])}};
}

std::string Summary(const Json& json) {
  const auto shown = [](const Json& fitted) {
    const std::string number = absl::StrFormat("%.3g", fitted["value"].get<double>());
    return fitted["determined"] ? number : "(" + number + ")";
  };
  Table rows{{"joint", "rotor inertia", "damping", "friction", "gain", "offset"},
             {"", "kg m2", "N m s/rad", "N m", "", "rad"}};
  for (const auto& [joint, quantities] : json["joints"].items()) {
    rows.push_back({AsUtf8(joint)});
    for (const Json& fitted : quantities) rows.back().push_back(shown(fitted));
  }
  std::string text =
      absl::StrCat(Aligned(rows), "\nThe delay is ", shown(json["delay_ms"]),
                   " ms. A value in brackets is one that these logs cannot determine.\n");
  for (const Json& log : json["logs"])
    absl::StrAppendFormat(
        &text, "%s%s: the angles' error falls from %.4f to %.4f rad.\n",
        log["name"].get<std::string>(), log["fitted"] ? "" : ", which was not fitted",
        log["error_before_rad"].get<double>(), log["error_after_rad"].get<double>());
  return text;
}

}  // namespace

absl::Status IdentifyCommand(const IdentifyOptions& options) {
  constexpr std::array kFiles{"robot.yaml", "robot.xml", "task.yaml", "report.html"};
  for (const char* file : kFiles) {
    if (std::filesystem::exists(options.out / file))
      return absl::AlreadyExistsError((options.out / file).string() +
                                      ": exists already; choose another --out");
  }
  v1::TaskBundle bundle;
  ABSL_ASSIGN_OR_RETURN(const Path base, FindConfig(ConfigsPath(), "tasks", ".yaml", options.task));
  const std::string extended =
      base.parent_path() == ConfigsPath() / "tasks"
          ? options.task
          : Dump(std::filesystem::relative(base, std::filesystem::absolute(options.out)).string());
  Diagnostics diagnostics;
  diagnostics.SetPlace("robot", "--robot");
  ABSL_RETURN_IF_ERROR(LoadRobot(ConfigsPath(), options.robot, {}, &bundle, &diagnostics));
  ABSL_ASSIGN_OR_RETURN(const auto robot, HangingRobot(bundle, &diagnostics));
  std::vector<JointLog> logs, validation;
  double total_s = 0;
  for (const Path& path : options.logs) {
    ABSL_ASSIGN_OR_RETURN(std::vector<JointLog> more, ReadJointLogs(path, *robot));
    for (JointLog& log : more) {
      total_s += log.samples.back().time_s - log.samples[0].time_s;
      logs.push_back(std::move(log));
    }
    if (total_s > kLongestLogsS) return Invalid("the logs may last ", kLongestLogsS, " s in all");
  }
  if (!options.validation.empty()) {
    ABSL_ASSIGN_OR_RETURN(validation, ReadJointLogs(options.validation, *robot));
  }
  ABSL_RETURN_IF_ERROR(MakeFolders(options.out));
  Say(absl::StrFormat("fitting %.0f s of motion", total_s));
  ABSL_ASSIGN_OR_RETURN(const MotorFit fit,
                        FitMotors(robot, logs, [](size_t count, const auto& work) {
                          OnAllCores(count, [&] { return work; });
                        }));

  Json json = FitJson(*robot, fit), plots = Json::array();
  for (const JointLog& log : validation)
    json["logs"].push_back(PlayedJson(robot, fit, log, false, &plots));
  for (const JointLog& log : logs)
    json["logs"].push_back(PlayedJson(robot, fit, log, true, &plots));
  const MotorModel trusted = Trusted(*robot, fit);
  ABSL_ASSIGN_OR_RETURN(const std::string mjcf, WithMotors(bundle.mjcf(), *robot, trusted));
  ABSL_ASSIGN_OR_RETURN(const std::string page, RenderPage({{"kind", "identification"},
                                                            {"name", bundle.robot().name()},
                                                            {"fit", json},
                                                            {"plots", plots}}));
  const std::array texts{ToYaml(bundle.robot()), mjcf, TaskYaml(*robot, fit, trusted, extended),
                         page};
  for (size_t i = 0; i < kFiles.size(); ++i)
    ABSL_RETURN_IF_ERROR(WriteFileAtomically(options.out / kFiles[i], texts[i]));
  if (options.as_json) {
    Print(json, /*as_json=*/true);
  } else {
    std::cout << Summary(json) << "Next: open " << (options.out / "report.html").string() << ", or "
              << CommandName() << " train " << ShellWord((options.out / "task.yaml").string())
              << "\n";
  }
  return absl::OkStatus();
}

}  // namespace stride
