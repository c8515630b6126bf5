#include "services/cli/experiment_commands.h"

#include <iostream>

#include "services/experiments/comparison.h"
#include "services/platform/process.h"
#include "services/reports/page.h"
#include "services/rpc/access.h"

namespace stride {

absl::Status ReportCommand(const Path& run) {
  ABSL_ASSIGN_OR_RETURN(const v1::Checkpoint state, LoadRun(run, Say));
  Say("testing the final policy");
  ABSL_ASSIGN_OR_RETURN(const Path report, WriteReport(run, state, ReportDepth::kThorough));
  std::cout << "Wrote " << report.string() << "\n";
  return absl::OkStatus();
}

absl::Status CompareCommand(const CompareOptions& options) {
  ABSL_ASSIGN_OR_RETURN(
      const std::string table,
      Compare(options.runs, options.conditions, options.episodes, options.model, options.out));
  std::cout << table;
  return absl::OkStatus();
}

}  // namespace stride
