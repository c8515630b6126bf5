#include "services/experiments/sweep.h"

#include <set>

#include "absl/strings/ascii.h"
#include "common/task/task.h"
#include "common/task/task_loader.h"
#include "common/task/yaml_reader.h"
#include "services/platform/process.h"
#include "services/platform/resolve_names.h"
#include "yaml-cpp/yaml.h"

namespace stride {

namespace {

constexpr size_t kMaxEntries = 256, kMaxValueNodes = 2000;

// Aliases can make a few lines stand for any amount.
bool IsSmall(const YAML::Node& node, size_t* budget) {
  if ((*budget)-- == 0) return false;
  for (const auto& child : node) {
    if (node.IsMap() ? !IsSmall(child.first, budget) || !IsSmall(child.second, budget)
                     : !IsSmall(child, budget))
      return false;
  }
  return true;
}

absl::Status ForEachEntry(const Path& path, const YAML::Node& map,
                          const std::function<absl::Status(const std::string&, const std::string&,
                                                           const YAML::Node&)>& visit) {
  if (!map || map.IsNull()) return absl::OkStatus();
  if (!map.IsMap() || map.size() > kMaxEntries)
    return Invalid(PlaceOf(path, map), ": expected a mapping of at most 256 keys to values");
  std::set<std::string> seen;
  for (const auto& entry : map) {
    const std::string place = PlaceOf(path, entry.first);
    if (!seen.insert(entry.first.Scalar()).second)
      return Invalid(place, ": ", Quoted(entry.first.Scalar()), " is given twice");
    ABSL_RETURN_IF_ERROR(visit(place, entry.first.Scalar(), entry.second));
  }
  return absl::OkStatus();
}

absl::Status SetTask(const Path& path, const YAML::Node& name, Sweep::Variant* variant) {
  const auto found = FindConfig(ConfigsPath(), "tasks", ".yaml", name.Scalar(), path.parent_path());
  variant->task = found.value_or(Path());
  return At(PlaceOf(path, name), found.status());
}

absl::Status AddSettings(const Path& path, const YAML::Node& map, Sweep::Variant* variant) {
  return ForEachEntry(
      path, map, [&](const std::string& place, const std::string& key, const YAML::Node& value) {
        if (key == "task") return SetTask(path, value, variant);
        if (key == "seed") return Invalid(place, ": list seeds under `seeds`");
        if (size_t budget = kMaxValueNodes; !IsSmall(value, &budget))
          return Invalid(place, ": the value is too large");
        YAML::Emitter text;
        text << YAML::Flow << value;
        variant->settings.push_back(absl::StrCat(key, "=", text.c_str()));
        return absl::OkStatus();
      });
}

absl::Status ReadSeeds(const Path& path, const YAML::Node& list, std::vector<int64_t>* seeds) {
  const absl::Status bad =
      Invalid(PlaceOf(path, list),
              ": seeds: expected a list of different whole numbers, such as [1, 2, 3]");
  if (!list.IsSequence() || list.size() == 0 || list.size() > kMaxEntries) return bad;
  seeds->clear();
  for (const YAML::Node& entry : list) {
    int64_t seed = 0;
    if (!absl::SimpleAtoi(entry.Scalar(), &seed) || seed < 0 ||
        std::ranges::count(*seeds, seed) > 0)
      return bad;
    seeds->push_back(seed);
  }
  return absl::OkStatus();
}

}  // namespace

std::string Sweep::Run::Name() const { return absl::StrCat(variant->name, ", seed ", seed); }

std::vector<Sweep::Run> Sweep::RunsIn(const Path& folder) const {
  std::vector<Run> runs;
  for (const int64_t seed : seeds) {
    for (const Variant& variant : variants)
      runs.push_back({&variant, seed, folder / variant.name / absl::StrCat("seed-", seed)});
  }
  return runs;
}

absl::StatusOr<Sweep> Sweep::Load(const std::string& name, std::span<const std::string> settings) {
  if (std::ranges::any_of(settings,
                          [](const std::string& setting) { return setting.starts_with("seed="); }))
    return Invalid("--set: give seeds with --seeds");
  ABSL_ASSIGN_OR_RETURN(const Path path, FindConfig(ConfigsPath(), "sweeps", ".yaml", name));
  ABSL_ASSIGN_OR_RETURN(const YAML::Node document, LoadYaml(path));
  Sweep sweep{path.stem(), {}, {1, 2, 3}, {}};
  Variant common{"", "x2-walk", {}};
  ABSL_RETURN_IF_ERROR(ForEachEntry(
      path, document,
      [&](const std::string& place, const std::string& key, const YAML::Node& value) {
        if (key == "task") return SetTask(path, value, &common);
        if (key == "set") return AddSettings(path, value, &common);
        if (key == "seeds") return ReadSeeds(path, value, &sweep.seeds);
        Diagnostics diagnostics;
        if (key == "test") {
          MergeYaml(value, path, "test", false, &sweep.test, &diagnostics);
        } else if (key != "variants") {
          diagnostics.AddAt(
              place, "",
              Unknown("key", key, std::array{"task", "seeds", "set", "variants", "test"}));
        }
        return diagnostics.ToStatus();
      }));
  ABSL_RETURN_IF_ERROR(ForEachEntry(
      path, document["variants"],
      [&](const std::string& place, const std::string& key,
          const YAML::Node& value) -> absl::Status {
        if (key.empty() || key.size() > 100 || key[0] == '.' ||
            std::ranges::any_of(key, [](char c) { return c == '/' || absl::ascii_iscntrl(c); })) {
          return Invalid(place, ": ", Quoted(key), " cannot be a folder's name");
        }
        Variant& variant = sweep.variants.emplace_back(common);
        variant.name = key;
        ABSL_RETURN_IF_ERROR(AddSettings(path, value, &variant));
        variant.settings.insert(variant.settings.end(), settings.begin(), settings.end());
        const auto compiled = CompileTask(variant.task, variant.settings);
        ABSL_RETURN_IF_ERROR(At(place, compiled.status()));
        const v1::Task& task = (*compiled)->bundle.task();
        variant.steps = UpdatesFor(task, task.steps()) * BatchSteps(task);
        // Two processes, and a few copies of the batch.
        variant.memory_bytes = 4e8 + 32.0 * static_cast<double>(BatchSteps(task)) *
                                         ((*compiled)->path.input_size() +
                                          (*compiled)->shape.critic_mirror().sources_size());
        return absl::OkStatus();
      }));
  if (sweep.variants.empty())
    return Invalid(path.string(), ":1: variants: at least one is required");
  return sweep;
}

}  // namespace stride
