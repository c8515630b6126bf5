#ifndef STRIDE_SERVICES_CLI_ROBOT_COMMANDS_H_
#define STRIDE_SERVICES_CLI_ROBOT_COMMANDS_H_

#include "services/rehearsal/rehearsal.h"
#include "services/rpc/server.h"

namespace stride {

struct ServeOptions {
  std::string source;
  ListenOptions listen{.address = "127.0.0.1:7601"};
  // Serves a folder that has no run in it yet.
  bool wait = false;
  bool allow_unproven = false;
};

struct ReleaseOptions {
  Path run;
  std::string policy, server;
  Path token, certs;
  ModelChoice model;
  bool force = false, rollback = false, list = false;
};

struct JudgeOptions {
  std::string policy;
  ModelChoice model;
  Path out;
};

struct RehearseOptions {
  std::string policy;
  RehearsalOptions rehearsal;
  std::optional<int> episodes;
  ModelChoice model;
  std::optional<double> length_s;
  bool query = false, check = false, as_json = false;
};

struct FlightReplayOptions {
  Path log, csv;
  std::string policy;
  bool as_json = false;
};

absl::Status ServeCommand(const ServeOptions& options);
absl::Status ReleaseCommand(const ReleaseOptions& options);
absl::Status JudgeCommand(const JudgeOptions& options);
absl::Status RehearseCommand(const RehearseOptions& options);
absl::Status FlightReplayCommand(const FlightReplayOptions& options);
absl::Status CertsCommand(const Path& folder, int days);

}  // namespace stride

#endif  // STRIDE_SERVICES_CLI_ROBOT_COMMANDS_H_
