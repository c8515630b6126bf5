#include "services/evaluation/verdict_text.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "common/task/walk_verdict.h"
#include "services/platform/table.h"

namespace stride {

namespace {

// Names from a user's file cannot steer the terminal, but a sentence keeps its apostrophes.
std::string Printable(const std::string& text) {
  return absl::StrReplaceAll(absl::Utf8SafeCEscape(text), {{"\\'", "'"}});
}

std::string Shown(const Json& value, int decimals, double factor = 1) {
  if (value.is_null()) return "-";
  const std::string text = absl::StrFormat("%.*f", decimals, factor * value.get<double>());
  return text.find_first_not_of("-0.") == std::string::npos && text[0] == '-' ? text.substr(1)
                                                                              : text;
}

std::string Percent(const Json& share) { return Shown(share, 0, 100) + "%"; }

std::string VelocityText(const Json& velocity) {
  if (velocity.is_null()) return "-";
  return absl::StrFormat("%5s %5s %5s", Shown(velocity["vx_m_s"], 2), Shown(velocity["vy_m_s"], 2),
                         Shown(velocity["yaw_rate_rad_s"], 2));
}

std::string Where(const Json& result) {
  const std::string model =
      result["model"].is_null() ? "its own model" : Printable(result["model"].get<std::string>());
  return absl::StrCat("on ", model,
                      result["engine"] == "batched" ? " in the batched engine" : " in MuJoCo");
}

std::string Notes(const Json& result) {
  std::string text;
  for (const Json& note : result["notes"])
    absl::StrAppend(&text, Printable(note.get<std::string>()), "\n");
  if (result.value("commands_beyond_range", 0) > 0) {
    absl::StrAppend(
        &text, "In ", result["commands_beyond_range"].get<int>(),
        " episodes the command lay outside the trained range. ",
        result.value("commands_held", true)
            ? "It was held to that range, as on a robot, and errors are from what was asked.\n"
            : "It was not held to that range, as it would be on a robot.\n");
  }
  return text.empty() ? "" : "\n" + text;
}

Table BandTable(const Json& bands) {
  Table table{{"band", "gait", "upright", "asked: vx, vy, yaw", "achieved", "clearance", "step",
               "cadence", "jitter"},
              {"", "", "", "  m/s   m/s rad/s", "  m/s   m/s rad/s", "cm", "cm", "steps/s", "N m"}};
  for (const auto& [name, band] : bands.items()) {
    table.push_back({name, band["gait"], Percent(band["upright"]),
                     VelocityText(band["commanded_velocity"]),
                     VelocityText(band["achieved_velocity"]), Shown(band["clearance_m"], 1, 100),
                     Shown(band["step_length_m"], 1, 100), Shown(band["cadence_steps_per_s"], 2),
                     Shown(band["jitter_nm"], 1)});
  }
  return table;
}

Table ModeTable(const Json& modes) {
  Table table{{"mode", "success", "landing error, cm"}};
  for (const auto& [name, mode] : modes.items())
    table.push_back({name, Percent(mode["success"]), Shown(mode["landing_error_m"], 1, 100)});
  return table;
}

Table TrialTable(const Json& trials) {
  const bool plans = trials.front().contains("success");
  Table table{{"trial", "upright", plans ? "success" : "speed error, m/s"}};
  for (const auto& [name, trial] : trials.items())
    table.push_back({name, Percent(trial["upright"]),
                     plans ? Percent(trial["success"]) : Shown(trial["speed_error_m_s"], 3)});
  return table;
}

bool Passes(const Json& result) { return result["failures"].empty(); }

}  // namespace

absl::Status VerdictStatus(const Json& result) {
  return Passes(result) ? absl::OkStatus() : absl::AbortedError("the policy fails its test");
}

std::string VerdictText(const Json& result) {
  const std::string gait = result["gait"];
  std::string text =
      !result["walks"]
          ? absl::StrCat("The policy does not walk ", Where(result),
                         gait == "walking" ? "" : ": it is " + gait, ".\n")
          : absl::StrCat("The policy ", gait == "standing" ? "stands " : "walks ", Where(result),
                         Passes(result) ? ".\n" : ", but fails a further test.\n");
  for (const std::string& failure :
       WorstFailures(result["failures"].get<std::vector<std::string>>()))
    absl::StrAppend(&text, "  ", failure, ".\n");
  absl::StrAppend(
      &text, "\n",
      Aligned(result.contains("bands") ? BandTable(result["bands"]) : ModeTable(result["modes"])));
  if (result.contains("trials"))
    absl::StrAppend(&text, "\n", Aligned(TrialTable(result["trials"])));
  if (!result["cost_of_transport"].is_null())
    absl::StrAppend(&text, "\nIts cost of transport is ", Shown(result["cost_of_transport"], 2),
                    ".\n");
  return text + Notes(result);
}

std::string TourText(const Json& result) {
  Table table{{"", "mean", "95% interval"}};
  const auto add = [&](const char* label, const char* key, int decimals, double factor = 1) {
    const Json& interval = result["intervals"][key];
    table.push_back({label, Shown(result[key], decimals, factor),
                     interval.is_null() ? "-"
                                        : Shown(interval[0], decimals, factor) + " to " +
                                              Shown(interval[1], decimals, factor)});
  };
  add("survival, s", "survival_s", 1);
  add("completed, %", "completed", 0, 100);
  add("position error, cm", "position_error_cm", 1);
  add("yaw error, degrees", "yaw_error_deg", 1);
  add("energy of a whole tour, kJ", "energy_kj", 2);
  return absl::StrCat("The policy completes ", Percent(result["completed"]), " of ",
                      result["episodes"].get<int>(), " tours ", Where(result),
                      Passes(result) ? ".\n\n" : ", and needs 95% to pass.\n\n", Aligned(table),
                      Notes(result));
}

}  // namespace stride
