#include "services/cli/policy_commands.h"

#include <iostream>

#include "services/export/onnx_export.h"
#include "services/platform/json.h"
#include "services/platform/resolve_names.h"

namespace stride {

absl::Status EvalCommand(const EvalOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const auto policy, FindPolicy(options.policy));
  ABSL_ASSIGN_OR_RETURN(Json result, Assess(*policy, options.assess));
  if (!options.as_json) {  // Too long to read; the report draws them.
    result.erase("torque_over_cycle_nm");
    result.erase("ground_force_over_cycle_n");
  }
  Print(result, options.as_json);
  return absl::OkStatus();
}

absl::Status ExportCommand(const std::string& name, const Path& onnx) {
  ABSL_ASSIGN_OR_RETURN(const auto policy, FindPolicy(name));
  if (onnx.extension() == ".policy" || onnx.extension() == ".checkpoint") {
    return Invalid("--onnx: ", onnx.string(), " is the name of one of Stride's own files");
  }
  ABSL_ASSIGN_OR_RETURN(const std::string model, ToOnnx(*policy));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(onnx, model));
  std::cout << "Wrote " << onnx.string() << "\n";
  return absl::OkStatus();
}

}  // namespace stride
