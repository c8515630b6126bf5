#include <malloc.h>

#include <csignal>

#include "absl/log/globals.h"
#include "services/cli/flags.h"
#include "services/cli/help_format.h"
#include "services/platform/build_id.h"
#include "services/platform/process.h"

namespace {

constexpr int kFailed = 1, kBadInput = 2;

int ExitStatus(const absl::Status& status) {
  if (status.ok()) return 0;
  stride::Say(absl::StrCat("stride: ", status.message()));
  return stride::BlamesUser(status) ? kBadInput : kFailed;
}

int Run(int argc, char** argv) {
  // Batches and messages come and go all the time. Kept by malloc, they need no new pages.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  // Each arena keeps its own, and no more threads than cores can allocate at once.
  mallopt(M_ARENA_MAX, stride::UsableCores());
  // Both then come back as errors from the write, and the run is saved or kept.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // gRPC's own log repeats what its statuses say. GRPC_VERBOSITY turns it back on.
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);

  CLI::App app("Trains walking policies for bipeds, and puts them on robots.", "stride");
  app.set_version_flag("--version", absl::StrCat("stride ", stride::kBuildId));
  app.require_subcommand(0, 1);
  stride::Commands commands(&app);
  stride::AddTrainingCommands(&commands);
  stride::AddPolicyCommands(&commands);
  stride::AddExperimentCommands(&commands);
  stride::AddRobotCommands(&commands);
  stride::AddCompletionCommand(app, &commands);
  stride::FormatHelp(&app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadInput;
  }
  if (!app.get_subcommands().empty()) return ExitStatus(commands.status());
  std::cerr << app.help();
  return kBadInput;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const int status = Run(argc, argv);
    if (std::cout.flush() && std::fflush(stdout) == 0) return status;
    std::fprintf(stderr, "stride: its output could not be written\n");
    return kFailed;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "stride: %s\n", error.what());
    return kFailed;
  }
}
