#include "services/experiments/comparison.h"

#include <set>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "common/task/command_bands.h"
#include "common/task/yaml_writer.h"
#include "learner/run/metrics_log.h"
#include "services/evaluation/assessment.h"
#include "services/experiments/contenders.h"
#include "services/platform/process.h"
#include "services/platform/table.h"
#include "services/reports/page.h"

namespace stride {

namespace {

std::vector<std::string> MeasuresOf(std::span<const Group> groups) {
  std::vector<std::string> names{
      "walks",        "upright",     "speed_error_m_s", "yaw_rate_error_rad_s", "cost_of_transport",
      "mean_power_w", "clearance_m", "jitter_nm"};
  if (groups[0].members[0].policy->interface().has_stance())
    names = {"walks", "upright", "success", "landing_error_m", "mean_power_w"};
  std::set<std::string> levels;
  for (const Group& group : groups) {
    for (const auto& [name, level] : group.members[0].levels) levels.insert("level/" + name);
  }
  names.insert(names.end(), levels.begin(), levels.end());
  return names;
}

// Nothing if the conditions give the commands, or if the policies follow footsteps.
absl::StatusOr<std::optional<v1::TrainedRanges>> CommonCommands(std::span<const Group> groups,
                                                                const v1::Conditions& conditions) {
  const Policy& first = *groups[0].members[0].policy;
  std::optional common = first.description().trained();
  for (const Group& group : groups) {
    for (const Contender& member : group.members) {
      if (member.policy->interface().has_stance() != first.interface().has_stance())
        return Invalid(member.name, ": footsteps and velocity commands have no common test");
      if (common) common = CommonRanges(*common, member.policy->description().trained());
    }
  }
  if (GivesCommands(conditions) || first.interface().has_stance()) return std::nullopt;
  if (!common)
    return Invalid("these policies were trained for no command in common; choose one with --vx");
  return common;
}

// The mean over those runs that have the measure, and the standard deviation if several have.
Json Spread(const Json& runs, const std::string& measure) {
  double count = 0, sum = 0, square_sum = 0;
  for (const Json& run : runs) {
    if (run[measure].is_null()) continue;
    ++count;
    sum += run[measure].get<double>();
    square_sum += std::pow(run[measure].get<double>(), 2);
  }
  if (count < 2) return count == 0 ? Json() : Json::array({sum});
  return {sum / count, std::sqrt(std::max(0.0, square_sum - sum * sum / count) / (count - 1))};
}

// For each key on which groups differ, each group's value.
Json Differences(std::span<const Group> groups) {
  std::map<std::string, std::vector<std::string>> values;
  for (size_t g = 0; g < groups.size(); ++g) {
    for (const auto& [key, value] : groups[g].members[0].settings)
      values.try_emplace(key, groups.size(), "-").first->second[g] = value;
  }
  std::erase_if(values, [](const auto& entry) {
    return std::cmp_equal(std::ranges::count(entry.second, entry.second[0]), entry.second.size());
  });
  return values;
}

std::string Tables(const Json& data) {
  constexpr size_t kMostSettings = 20;
  Table measures{{""}, {"seeds"}}, settings{{"setting"}};
  for (const auto& [name, spread] : data["groups"][0]["measures"].items())
    measures.push_back({name});
  for (const Json& group : data["groups"]) {
    const std::string name = absl::Utf8SafeCEscape(group["name"].get<std::string>());
    settings[0].push_back(name);
    measures[0].push_back(name);
    measures[1].push_back(absl::StrCat(group["runs"].size()));
    const auto walkers =
        std::ranges::count_if(group["runs"], [](const Json& run) { return run["walks"] == 1; });
    for (size_t row = 2; const auto& [measure, spread] : group["measures"].items()) {
      measures[row++].push_back(
          measure == "walks" ? absl::StrCat(walkers, " of ", group["runs"].size())
          : spread.is_null()
              ? "-"
              : absl::StrJoin(spread, " +-", [](std::string* out, const Json& number) {
                  absl::StrAppendFormat(out, "%.3f", number.get<double>());
                }));
    }
  }
  const Json& differences = data["differences"];
  for (const auto& [key, values] : differences.items()) {
    settings.push_back({key});
    for (const Json& value : values)
      settings.back().push_back(absl::Utf8SafeCEscape(value.get<std::string>().substr(0, 24)));
  }
  const std::string preface =
      differences.size() > kMostSettings
          ? absl::StrCat(differences.size(), " settings differ; the page lists them.\n\n")
      : differences.empty() ? ""
                            : Aligned(settings) + "\n";
  return preface + Aligned(measures);
}

std::string CommandsText(const v1::TrainedRanges& commands) {
  const v1::Command &min = commands.min_command(), &max = commands.max_command();
  return absl::StrFormat(
      "the commands that all were trained for: %g to %g m/s forward, %g to %g m/s sideways and %g "
      "to %g rad/s",
      min.vx_m_s(), max.vx_m_s(), min.vy_m_s(), max.vy_m_s(), min.yaw_rate_rad_s(),
      max.yaw_rate_rad_s());
}

}  // namespace

absl::StatusOr<std::string> Compare(std::span<const Path> names, const v1::Conditions& conditions,
                                    int episodes, const ModelChoice& model, const Path& out) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<Group> groups, FindGroups(names));
  ABSL_ASSIGN_OR_RETURN(const auto commands, CommonCommands(groups, conditions));
  const std::vector<std::string> measures = MeasuresOf(groups);
  std::vector<std::string> terms;
  if (commands) terms.push_back(CommandsText(*commands));
  if (conditions.ByteSizeLong() > 0)
    terms.push_back(
        absl::StrJoin(absl::StrSplit(ToYaml(conditions), '\n', absl::SkipEmpty()), ", "));
  if (!model.file.empty()) terms.push_back("the model " + Path(model.file).filename().string());
  Json data = {{"kind", "comparison"},
               {"conditions", absl::StrJoin(terms, "; ")},
               {"differences", Differences(groups)}};
  std::string csv = absl::StrCat("group,run,seed,steps,", absl::StrJoin(measures, ","), "\n");
  for (const Group& group : groups) {
    Json pooled{{"name", group.name}};
    for (const Contender& member : group.members) {
      Say(absl::StrCat("testing ", group.name, ", seed ", member.seed));
      ABSL_ASSIGN_OR_RETURN(const Subject subject, Subject::Of(*member.policy, model));
      ABSL_ASSIGN_OR_RETURN(Json test, Assess(subject, {.conditions = conditions,
                                                        .episodes = episodes,
                                                        .commands = commands,
                                                        .recovery = false}));
      for (const Json& note : test["notes"]) Say(note);
      test["walks"] = test["walks"].get<bool>() ? 1 : 0;
      // Lying down takes little power.
      if (test["upright"] == 0) test["mean_power_w"] = test["cost_of_transport"] = nullptr;
      for (const auto& [name, level] : member.levels) test["level/" + name] = level;
      Json result = {{"seed", member.seed}, {"curves", member.curves}};
      absl::StrAppend(&csv, CsvText(group.name), ",", CsvText(member.name), ",", member.seed, ",",
                      member.steps);
      for (const std::string& measure : measures) {
        const Json& value = result[measure] = test[measure];
        absl::StrAppend(&csv, ",", value.is_null() ? "" : absl::StrCat(value.get<double>()));
      }
      csv += "\n";
      pooled["runs"].push_back(std::move(result));
    }
    Json spreads;
    for (const std::string& measure : measures) spreads[measure] = Spread(pooled["runs"], measure);
    pooled["measures"] = spreads;
    data["groups"].push_back(std::move(pooled));
  }
  ABSL_ASSIGN_OR_RETURN(const std::string page, RenderPage(data));
  ABSL_RETURN_IF_ERROR(MakeFolders(out));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(out / "compare.csv", csv));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(out / "compare.html", page));
  return absl::StrCat(
      terms.empty() ? ""
                    : absl::StrCat("The walk test, with ", absl::StrJoin(terms, "; "), ".\n\n"),
      Tables(data), "\nWrote ", (out / "compare.html").string(), " and ",
      (out / "compare.csv").string(), "\n");
}

}  // namespace stride
