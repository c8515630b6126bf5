#include "services/experiments/contenders.h"

#include <set>

#include "common/base/sealed_file.h"
#include "common/task/task.h"
#include "learner/run/run_folder.h"
#include "learner/run/run_state.h"
#include "services/platform/process.h"
#include "services/platform/resolve_names.h"
#include "services/reports/curves.h"

namespace stride {

namespace {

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

Settings SettingsOf(const v1::TaskBundle& bundle, const v1::Origin& origin, int64_t steps) {
  Settings settings;
  Flatten(ToJson(bundle.task()), "", &settings);
  settings.erase("seed");
  settings["robot"] =
      bundle.robot().name() + " " + Sha256(Serialize(bundle.robot()) + bundle.mjcf()).substr(0, 6);
  if (bundle.has_reference_csv())
    settings["reference.file"] = Sha256(bundle.reference_csv()).substr(0, 6);
  settings["steps trained"] = absl::StrCat(steps);
  settings["build"] = origin.stride_version();
  if (!origin.adopted_from().empty())
    settings["adopted from"] = origin.adopted_from().substr(0, 12);
  // Format 1 has only the command that was typed.
  const std::string& command = origin.command();
  if (const size_t flag = command.find(" --from "); flag != std::string::npos) {
    const size_t name = flag + std::strlen(" --from ");
    settings["started from"] = origin.started_from().empty()
                                   ? command.substr(name, command.find(" --", name) - name)
                                   : origin.started_from().substr(0, 12);
  }
  return settings;
}

absl::StatusOr<Contender> OfRun(const Path& run) {
  ABSL_ASSIGN_OR_RETURN(const v1::Checkpoint state, LoadRun(run, Say));
  ABSL_ASSIGN_OR_RETURN(const auto policy, Policy::Load(FinalPolicyPath(run)));
  const std::string name = RunName(run);
  Contender contender{name, name.starts_with("seed-") ? RunName(run / "..") : name, policy,
                      state.bundle().task().seed(), StepsOf(state)};
  contender.settings = SettingsOf(state.bundle(), policy->description().origin(), contender.steps);
  for (const auto& [curriculum, reached] : state.curricula())
    contender.levels[curriculum] =
        CurriculumValue(state.bundle().task(), curriculum, reached.stage());
  contender.curves = Curves::Of(run, state.updates()).ToJson();
  return contender;
}

absl::StatusOr<Contender> OfPolicy(const Path& name) {
  ABSL_ASSIGN_OR_RETURN(const auto policy, FindPolicy(name));
  ABSL_ASSIGN_OR_RETURN(const v1::TaskBundle bundle, BundleOf(*policy));
  const v1::Origin& origin = policy->description().origin();
  Contender contender{name.stem(),   name.stem(),    policy,
                      origin.seed(), origin.steps(), SettingsOf(bundle, origin, origin.steps())};
  for (const auto& [curriculum, stage] : origin.stages()) {
    if (bundle.task().curricula().contains(curriculum))
      contender.levels[curriculum] = CurriculumValue(bundle.task(), curriculum, stage);
  }
  return contender;
}

void Place(Contender contender, std::vector<Group>* groups) {
  const auto weights = [](const Contender& each) {
    return Serialize(each.policy->description().network());
  };
  Group* home = nullptr;
  for (Group& group : *groups) {
    if (group.members[0].settings != contender.settings) continue;
    const auto twin = std::ranges::find(group.members, contender.seed, &Contender::seed);
    if (twin == group.members.end() && home == nullptr) home = &group;
    if (twin != group.members.end() && weights(*twin) == weights(contender))
      return Say(absl::StrCat(contender.name, " is a copy of ", twin->name, ", and is left out"));
  }
  if (home == nullptr) {
    std::string name = contender.group_name;
    for (int n = 2; std::ranges::count(*groups, name, &Group::name) > 0; ++n)
      name = absl::StrCat(contender.group_name, " (", n, ")");
    home = &groups->emplace_back(Group{name, {}});
  }
  home->members.push_back(std::move(contender));
}

}  // namespace

absl::StatusOr<std::vector<Group>> FindGroups(std::span<const Path> names) {
  std::vector<Group> groups;
  for (const Path& name : names) {
    std::error_code ignored;
    const bool folder = std::filesystem::is_directory(name, ignored);
    std::vector<Path> found;
    folder ? FindRuns(name, 2, &found) : found.push_back(name);
    if (found.empty())
      return absl::NotFoundError(name.string() + ": neither a run nor a folder of runs");
    for (const Path& each : found) {
      ABSL_ASSIGN_OR_RETURN(Contender contender, folder ? OfRun(each) : OfPolicy(each));
      Place(std::move(contender), &groups);
    }
  }
  return groups;
}

}  // namespace stride
