#include "services/cli/policy_commands.h"

#include <iostream>

#include "services/cli/output.h"
#include "services/lookup.h"
#include "services/onnx_export.h"
#include "services/testing.h"

namespace stride {

absl::Status EvalCommand(const EvalOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const auto policy, FindPolicy(options.policy));
  ABSL_ASSIGN_OR_RETURN(
      const v1::Verdict verdict,
      Evaluate(*policy, options.conditions, options.seed, options.episodes, options.trials));
  Json result = VerdictJson(verdict);
  result["policy_sha256"] = policy->sha256();
  result["origin"] = ToJson(policy->description().origin());
  Print(result, options.as_json);
  return absl::OkStatus();
}

absl::Status ExportCommand(const std::string& name, const Path& onnx) {
  ABSL_ASSIGN_OR_RETURN(const auto policy, FindPolicy(name));
  if (onnx.extension() == ".policy" || onnx.extension() == ".checkpoint") {
    return Invalid("--onnx: ", onnx.string(), " is the name of one of Stride's own files");
  }
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(onnx, ToOnnx(*policy)));
  std::cout << "Wrote " << onnx.string() << "\n";
  return absl::OkStatus();
}

}  // namespace stride
