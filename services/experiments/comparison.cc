#include "services/experiments/comparison.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/base/status.h"
#include "common/task/schema.h"
#include "common/task/task.h"
#include "common/task/yaml_writer.h"
#include "learner/run/metrics_log.h"
#include "learner/run/run_folder.h"
#include "learner/run/run_state.h"
#include "services/evaluation/assessment.h"
#include "services/platform/process.h"
#include "services/reports/curves.h"
#include "services/reports/page.h"

namespace stride {

namespace {

std::vector<std::string> MeasuresOf(const v1::Task& task) {
  if (HasFootsteps(task)) return {"walks", "upright", "success", "landing_error_m", "mean_power_w"};
  return {
      "walks",        "upright",    "speed_error_m_s", "yaw_rate_error_rad_s", "cost_of_transport",
      "mean_power_w", "clearance_m"};
}

using Settings = std::map<std::string, std::string>;

void FindRuns(const Path& folder, int depth, std::vector<Path>* runs) {
  if (!CheckpointsIn(folder).empty()) return runs->push_back(folder);
  std::error_code ignored;
  const std::set<Path> inside(std::filesystem::directory_iterator(folder, ignored), {});
  for (const Path& child : inside) {
    if (depth > 0) FindRuns(child, depth - 1, runs);
  }
}

void Flatten(const Json& json, const std::string& key, Settings* settings) {
  if (!json.is_object()) {
    if (!json.is_null() && json != Json::array())
      (*settings)[key] = json.is_string() ? json.get<std::string>() : Dump(json);
    return;
  }
  for (const auto& [name, value] : json.items()) Flatten(value, Child(key, name), settings);
}

Settings SettingsOf(const v1::Checkpoint& state) {
  Settings settings;
  Flatten(ToJson(state.bundle().task()), "", &settings);
  settings.erase("seed");
  settings["robot"] =
      state.bundle().robot().name() + " " +
      Sha256(Serialize(state.bundle().robot()) + state.bundle().mjcf()).substr(0, 6);
  return settings;
}

// Mean and standard deviation over those of a group's runs that have the measure; null if none has.
Json Spread(const Json& runs, const std::string& measure) {
  double count = 0, sum = 0, square_sum = 0;
  for (const Json& run : runs) {
    if (run[measure].is_null()) continue;
    ++count;
    sum += run[measure].get<double>();
    square_sum += std::pow(run[measure].get<double>(), 2);
  }
  if (count == 0) return nullptr;
  return {sum / count,
          count > 1 ? std::sqrt(std::max(0.0, square_sum - sum * sum / count) / (count - 1)) : 0};
}

// For each key on which groups differ, each group's value.
Json Differences(const std::vector<Settings>& groups) {
  std::map<std::string, std::vector<std::string>> values;
  for (size_t g = 0; g < groups.size(); ++g) {
    for (const auto& [key, value] : groups[g])
      values.try_emplace(key, groups.size(), "-").first->second[g] = value;
  }
  std::erase_if(values, [](const auto& entry) {
    return std::cmp_equal(std::ranges::count(entry.second, entry.second[0]), entry.second.size());
  });
  return values;
}

std::string Aligned(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths(rows[0].size());
  for (const auto& row : rows)
    std::ranges::transform(widths, row, widths.begin(), [](size_t width, const std::string& cell) {
      return std::max(width, cell.size());
    });
  std::string text;
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      text +=
          row[i] + (i + 1 < row.size() ? std::string(widths[i] + 2 - row[i].size(), ' ') : "\n");
  }
  return text;
}

std::string Tables(const Json& data) {
  std::vector<std::vector<std::string>> measures{{"runs", "seeds"}}, settings{{"setting"}};
  for (const auto& [name, spread] : data["groups"][0]["measures"].items())
    measures[0].push_back(name);
  for (const Json& group : data["groups"]) {
    const std::string name = absl::Utf8SafeCEscape(group["name"].get<std::string>());
    settings[0].push_back(name);
    measures.push_back({name, absl::StrCat(group["runs"].size())});
    for (const Json& spread : group["measures"]) {
      measures.back().push_back(
          spread.is_null()
              ? "-"
              : absl::StrFormat("%.3f +-%.3f", spread[0].get<double>(), spread[1].get<double>()));
    }
  }
  for (const auto& [key, values] : data["differences"].items()) {
    settings.push_back({key});
    for (const Json& value : values)
      settings.back().push_back(value.get<std::string>().substr(0, 24));
  }
  return (settings.size() > 1 ? Aligned(settings) + "\n" : "") + Aligned(measures);
}

}  // namespace

absl::StatusOr<std::string> Compare(std::span<const Path> folders, const v1::Conditions& conditions,
                                    const Path& out) {
  std::vector<Path> runs;
  for (const Path& folder : folders) {
    const size_t before = runs.size();
    FindRuns(folder, 2, &runs);
    if (runs.size() == before)
      return absl::NotFoundError(folder.string() + ": neither a run nor a folder of runs");
  }
  std::vector<Settings> settings;
  Json groups = Json::array();
  std::vector<std::string> names;
  std::string csv;
  for (const Path& run : runs) {
    Say("testing " + run.string());
    ABSL_ASSIGN_OR_RETURN(const v1::Checkpoint state, LoadRun(run, Say));
    if (names.empty()) {
      names = MeasuresOf(state.bundle().task());
      csv = absl::StrCat("group,run,seed,steps,", absl::StrJoin(names, ","), "\n");
    }
    if (names != MeasuresOf(state.bundle().task()))
      return Invalid(run.string(), ": footsteps and velocity commands have no common test");
    ABSL_ASSIGN_OR_RETURN(const auto policy, Policy::Load(FinalPolicyPath(run)));
    ABSL_ASSIGN_OR_RETURN(Json test,
                          Assess(*policy, {.conditions = conditions, .recovery = false}));
    test["walks"] = test["walks"].get<bool>() ? 1 : 0;
    const size_t g = std::ranges::find(settings, SettingsOf(state)) - settings.begin();
    if (g == settings.size()) {
      settings.push_back(SettingsOf(state));
      groups.push_back(
          {{"name", RunName(run).starts_with("seed-") ? RunName(run / "..") : RunName(run)}});
    }
    Json result = {{"curves", Curves::Of(run, state.updates()).ToJson()}};
    absl::StrAppend(&csv, CsvText(groups[g]["name"].get<std::string>()), ",", CsvText(RunName(run)),
                    ",", state.bundle().task().seed(), ",", StepsOf(state));
    for (const std::string& measure : names) {
      const Json& value = result[measure] = test[measure];
      absl::StrAppend(&csv, ",", value.is_null() ? "" : absl::StrCat(value.get<double>()));
    }
    csv += "\n";
    groups[g]["runs"].push_back(std::move(result));
  }
  for (Json& group : groups) {
    Json measures;
    for (const std::string& measure : names) measures[measure] = Spread(group["runs"], measure);
    group["measures"] = measures;
  }
  const Json data = {{"kind", "comparison"},
                     {"conditions", conditions.ByteSizeLong() > 0 ? ToYaml(conditions) : ""},
                     {"groups", groups},
                     {"differences", Differences(settings)}};
  ABSL_ASSIGN_OR_RETURN(const std::string page, RenderPage(data));
  ABSL_RETURN_IF_ERROR(MakeFolders(out));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(out / "compare.csv", csv));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(out / "compare.html", page));
  return absl::StrCat(Tables(data), "\nWrote ", (out / "compare.html").string(), " and ",
                      (out / "compare.csv").string(), "\n");
}

}  // namespace stride
