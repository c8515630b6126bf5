#include "services/cli/policy_commands.h"

#include <iostream>

#include "actor/evaluation/tour.h"
#include "services/adoption/adoption.h"
#include "services/adoption/onnx_network.h"
#include "services/evaluation/verdict_text.h"
#include "services/export/onnx_export.h"
#include "services/platform/json.h"
#include "services/platform/process.h"
#include "services/platform/resolve_names.h"

namespace stride {

absl::Status EvalCommand(const EvalOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const auto policy, FindPolicy(options.policy));
  ModelChoice model = options.model;
  if (options.tour) model.hull_vertices = kTourHullVertices;
  ABSL_ASSIGN_OR_RETURN(const Subject subject, Subject::Of(*policy, model));
  if (options.length_s && policy->interface().has_stance())
    return Invalid("--seconds does not apply to footsteps: a plan takes its own time");
  if (options.assess.batched && subject.compiled->engine != v1::ENGINE_BATCHED)
    return Invalid("--batched: this policy's task trains on MuJoCo");
  AssessOptions assess = options.assess;
  assess.length_s = options.length_s.value_or(assess.length_s);
  const bool all = options.all || assess.grid;
  assess.recovery = !options.quick && (all || options.as_json);
  ABSL_ASSIGN_OR_RETURN(Json result, options.tour ? AssessTour(subject, options.gains, assess)
                                                  : Assess(subject, assess));
  const absl::Status verdict = options.check ? VerdictStatus(result) : absl::OkStatus();
  if (!options.as_json) {
    std::cout << (options.tour ? TourText(result) : VerdictText(result));
    if (!options.tour) std::cout << (all ? "\n" : "\n--all prints every measure.\n");
    // The first are shown above. The last two are too long to read, and the report draws them.
    for (const char* key :
         {"walks", "gait", "notes", "torque_over_cycle_nm", "ground_force_over_cycle_n"})
      result.erase(key);
  }
  if (all || options.as_json) Print(result, options.as_json);
  return verdict;
}

absl::Status AdoptCommand(const AdoptOptions& options) {
  std::shared_ptr<const CompiledTask> task;
  if (!options.task.empty()) {
    ABSL_ASSIGN_OR_RETURN(task, CompileTask(options.task, options.settings));
  }
  ABSL_ASSIGN_OR_RETURN(const auto policy, task ? AdoptForTask(options.onnx, *task)
                                                : Adopt(options.onnx, options.description));
  ABSL_RETURN_IF_ERROR(CheckReplaceable(options.out, "an adopted policy", [](const Path& path) {
    const auto existing = Policy::Load(path);
    return existing.ok() && !(*existing)->description().origin().adopted_from().empty();
  }));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(options.out, policy->bytes()));
  std::cout << "Wrote " << options.out.string() << "\nNext: " << CommandName() << " eval "
            << ShellWord(options.out.string()) << "\n";
  return absl::OkStatus();
}

absl::Status ExportCommand(const std::string& name, const Path& onnx) {
  ABSL_ASSIGN_OR_RETURN(const auto policy, FindPolicy(name));
  if (onnx.extension() == ".policy" || onnx.extension() == ".checkpoint")
    return Invalid("--onnx: ", onnx.string(), " is the name of one of Stride's own files");
  ABSL_RETURN_IF_ERROR(CheckReplaceable(onnx, "an ONNX file from Stride", [](const Path& path) {
    const auto existing = ReadOnnx(path, /*own=*/true);
    return existing.ok() && existing->metadata.contains("policy_sha256");
  }));
  ABSL_ASSIGN_OR_RETURN(const std::string model, ToOnnx(*policy));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(onnx, model));
  std::cout << "Wrote " << onnx.string() << "\n";
  return absl::OkStatus();
}

}  // namespace stride
