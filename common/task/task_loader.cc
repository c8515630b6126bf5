#include "common/task/task_loader.h"

#include <algorithm>
#include <set>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "common/base/csv.h"
#include "common/task/curriculum_stages.h"
#include "common/task/task.h"
#include "common/task/task_checks.h"
#include "common/task/yaml_reader.h"
#include "utf8_validity.h"
#include "yaml-cpp/yaml.h"

namespace stride {
namespace {

constexpr size_t kMaxExtendDepth = 16;
constexpr size_t kMaxModelBytes = 4 << 20;

// A new curriculum takes its keys from the `inherited` ones, so that a task need not know how the
// task that it extends moves them.
void HandOverKeys(const std::vector<std::string>& inherited, v1::Task* task) {
  auto& curricula = *task->mutable_curricula();
  for (const std::string& name : SortedKeys(curricula)) {
    if (std::ranges::count(inherited, name) > 0 || !curricula.contains(name)) continue;
    if (!curricula.at(name).enabled()) continue;
    for (const std::string& key : MovedKeys(curricula.at(name))) {
      for (const std::string& older : inherited) {
        const auto found = curricula.find(older);
        if (found != curricula.end() && found->second.mutable_from()->erase(key) > 0 &&
            found->second.from().empty())
          curricula.erase(found);
      }
    }
  }
}

struct Loader {
  absl::Status Merge(const Path& path) {
    ABSL_ASSIGN_OR_RETURN(const YAML::Node document, LoadYaml(path));
    chain.push_back(std::filesystem::canonical(path));
    if (const YAML::Node base = document["extend"]) {
      const std::string place = PlaceOf(path, base) + ": extend";
      if (!base.IsScalar()) return Invalid(place, ": expected one task's name or path");
      const auto found = FindConfig(configs, "tasks", ".yaml", base.Scalar(), path.parent_path());
      ABSL_RETURN_IF_ERROR(At(place, found.status()));
      if (std::ranges::count(chain, std::filesystem::canonical(*found)) > 0) {
        return Invalid(place, ": a cycle: ", found->string(), " would extend itself");
      }
      if (chain.size() >= kMaxExtendDepth) {
        return Invalid(place, ": more than ", kMaxExtendDepth, " tasks extend each other");
      }
      ABSL_RETURN_IF_ERROR(Merge(*found));
      bundle.mutable_task()->clear_name();
    }
    const std::vector<std::string> inherited = SortedKeys(bundle.task().curricula());
    MergeYaml(document, path, "", true, bundle.mutable_task(), diagnostics);
    HandOverKeys(inherited, bundle.mutable_task());
    if (document["robot"]) robot_folder = path.parent_path();
    const YAML::Node reference = document["reference"];
    if (reference && reference.IsMap() && reference["file"]) reference_folder = path.parent_path();
    return absl::OkStatus();
  }

  absl::Status LoadReference() {
    if (!bundle.task().reference().has_file()) return absl::OkStatus();
    const Path path = reference_folder / bundle.task().reference().file();
    auto csv = ReadFile(path, kMaxCsvBytes);
    ABSL_RETURN_IF_ERROR(
        At(diagnostics->PlaceOf("reference.file") + ": reference.file", csv.status()));
    diagnostics->SetPlace("reference_csv", path.string());
    bundle.set_reference_csv(*std::move(csv));
    bundle.mutable_task()->mutable_reference()->set_file("reference.csv");
    return absl::OkStatus();
  }

  Path configs;
  Diagnostics* diagnostics;
  v1::TaskBundle bundle{};
  std::vector<Path> chain{};
  Path robot_folder{}, reference_folder{};
};

}  // namespace

absl::StatusOr<Path> FindConfig(const Path& configs, std::string_view kind,
                                std::string_view extension, const std::string& name,
                                const Path& folder) {
  std::error_code ignored;
  std::set<std::string> shipped;
  for (const auto& file : std::filesystem::directory_iterator(configs / kind, ignored)) {
    if (file.path().extension() != extension) continue;
    if (file.path().stem() == name) return file.path();
    shipped.insert(file.path().stem());
  }
  if (!name.empty() && std::filesystem::exists(folder / name, ignored)) return folder / name;
  return absl::NotFoundError(absl::StrCat("no file ", Quoted((folder / name).string()),
                                          "; the shipped ", kind, " are ",
                                          absl::StrJoin(shipped, ", ")));
}

absl::Status LoadRobot(const Path& configs, const std::string& name, const Path& folder,
                       v1::TaskBundle* bundle, Diagnostics* diagnostics) {
  const auto path = FindConfig(configs, "robots", ".yaml", name, folder);
  ABSL_RETURN_IF_ERROR(At(diagnostics->PlaceOf("robot") + ": robot", path.status()));
  ABSL_ASSIGN_OR_RETURN(const YAML::Node document, LoadYaml(*path));
  bundle->clear_robot();
  MergeYaml(document, *path, "robot", false, bundle->mutable_robot(), diagnostics);
  if (diagnostics->empty()) Complete(bundle->mutable_robot(), "robot", diagnostics);
  ABSL_RETURN_IF_ERROR(diagnostics->ToStatus());
  const Path model = path->parent_path() / bundle->robot().model();
  auto mjcf = ReadFile(model, kMaxModelBytes);
  ABSL_RETURN_IF_ERROR(At(diagnostics->PlaceOf("robot.model") + ": model", mjcf.status()));
  diagnostics->SetPlace("mjcf", model.string());
  bundle->set_mjcf(*std::move(mjcf));
  // The names these files have in a run folder, so that no path of this machine is stored.
  bundle->mutable_task()->set_robot("robot.yaml");
  bundle->mutable_robot()->set_model("robot.xml");
  return absl::OkStatus();
}

absl::StatusOr<v1::TaskBundle> LoadTask(const Path& configs, const std::string& name,
                                        std::span<const std::string> settings,
                                        Diagnostics* diagnostics) {
  ABSL_ASSIGN_OR_RETURN(const Path path, FindConfig(configs, "tasks", ".yaml", name));
  Loader loader{configs, diagnostics};
  ABSL_RETURN_IF_ERROR(loader.Merge(path));
  for (const std::string& setting : settings) {
    MergeSetting(setting, loader.bundle.mutable_task(), diagnostics);
    if (setting.starts_with("robot=")) loader.robot_folder.clear();
    if (setting.starts_with("reference") && absl::StrContains(setting, "file"))
      loader.reference_folder.clear();
  }
  if (diagnostics->empty()) Complete(loader.bundle.mutable_task(), "", diagnostics);
  ABSL_RETURN_IF_ERROR(diagnostics->ToStatus());
  ABSL_RETURN_IF_ERROR(LoadRobot(configs, loader.bundle.task().robot(), loader.robot_folder,
                                 &loader.bundle, diagnostics));
  ABSL_RETURN_IF_ERROR(loader.LoadReference());
  const v1::Task& task = loader.bundle.task();
  if (task.name().starts_with('.') || absl::StrContains(task.name(), '/') ||
      task.name().size() > 100)
    diagnostics->Add("name",
                     "it names a folder, so it may have 100 bytes, no / and no leading dot");
  loader.bundle.set_name(task.has_name() ? task.name() : AsUtf8(path.stem().string()));
  loader.bundle.mutable_task()->clear_name();
  CheckTask(loader.bundle, diagnostics);
  ABSL_RETURN_IF_ERROR(diagnostics->ToStatus());
  return std::move(loader.bundle);
}

std::string AsUtf8(std::string_view text) {
  return utf8_range::IsStructurallyValid(text) ? std::string(text) : absl::CEscape(text);
}

}  // namespace stride
