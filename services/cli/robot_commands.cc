#include "services/cli/robot_commands.h"

#include <iostream>

#include "common/policy/trained_ranges.h"
#include "common/task/test_summary.h"
#include "common/task/walk_verdict.h"
#include "deploy/log/flight_replay.h"
#include "services/evaluation/assessment.h"
#include "services/evaluation/judge.h"
#include "services/evaluation/verdict_text.h"
#include "services/platform/json.h"
#include "services/platform/process.h"
#include "services/platform/resolve_names.h"
#include "services/platform/table.h"
#include "services/rehearsal/flight_csv.h"
#include "services/rpc/certificates.h"
#include "services/rpc/metrics_server.h"
#include "services/serving/releases.h"
#include "services/training/metrics.h"

namespace stride {

namespace {

absl::StatusOr<std::string> ReleaseThroughServer(const ReleaseOptions& options,
                                                 const Policy* policy) {
  ABSL_ASSIGN_OR_RETURN(const auto channel, OpenChannel(options.server, options.certs, 1 << 20));
  grpc::ClientContext context;
  ABSL_RETURN_IF_ERROR(AttachToken(options.token, &context));
  v1::ReleaseRequest request;
  if (policy != nullptr) request.set_file(policy->bytes());
  request.set_force(options.force);
  request.set_rollback(options.rollback);
  v1::ReleaseResponse response;
  ABSL_RETURN_IF_ERROR(At(options.server, FromGrpc(v1::PolicyService::NewStub(channel)->Release(
                                              &context, request, &response))));
  return response.sha256();
}

absl::Status ListReleases(const Path& run) {
  ABSL_RETURN_IF_ERROR(CheckIsRun(run));
  ABSL_ASSIGN_OR_RETURN(const auto history, ReleaseHistory(run));
  if (history.empty()) Say("nothing has been released");
  Table rows;
  for (const auto& [sha256, date, how] : history) {
    const auto policy = LoadRelease(run, sha256);
    const v1::Policy& description =
        policy.ok() ? (*policy)->description() : v1::Policy::default_instance();
    const char* verdict = !policy.ok()                     ? "damaged"
                          : !description.has_verdict()     ? "no verdict"
                          : description.verdict().passes() ? "passes"
                                                           : "fails";
    rows.push_back({sha256, date,
                    policy.ok() ? absl::StrCat(description.origin().steps(), " steps") : "-",
                    verdict, how});
  }
  if (!rows.empty()) std::cout << Aligned(rows);
  return absl::OkStatus();
}

Json PercentilesUs(std::vector<double> times_s) {
  if (times_s.empty()) return nullptr;
  std::ranges::sort(times_s);
  const auto at = [&](double share) {
    return 1e6 * times_s[static_cast<size_t>(share * (times_s.size() - 1))];
  };
  return {{"p50", at(0.5)}, {"p90", at(0.9)}, {"p99", at(0.99)}, {"max", at(1)}};
}

}  // namespace

absl::Status ServeCommand(const ServeOptions& options) {
  CatchStopSignals();
  std::optional<PolicyStore> store;
  std::string token;
  if (options.wait || std::filesystem::is_directory(options.source)) {
    ABSL_RETURN_IF_ERROR(options.wait ? absl::OkStatus() : CheckIsRun(options.source));
    store.emplace(options.source, Say, options.allow_unproven);
    // With certificates the token is not used, and the folder may be read-only.
    if (options.listen.certs.empty() && !options.wait) {
      ABSL_ASSIGN_OR_RETURN(token, EnsureToken(TokenPath(options.source)));
    }
  } else {
    ABSL_ASSIGN_OR_RETURN(const auto policy, FindPolicy(options.source));
    ABSL_RETURN_IF_ERROR(options.allow_unproven
                             ? absl::OkStatus()
                             : CheckProven(policy->description().verdict(), "--allow-unproven"));
    store.emplace(policy);
  }
  ABSL_ASSIGN_OR_RETURN(const auto metrics, MetricsServer::Start(options.listen.metrics));
  const auto observer = ServingMetrics(metrics->registry());
  PolicyService service(&*store, Access(token), observer.get());
  ABSL_ASSIGN_OR_RETURN(const auto server,
                        RpcServer::Start(options.listen, {&service}, kPolicyFile.max_bytes + 1024));
  const auto released = store->Get({});
  Say(released.ok() ? "serving policy " + (*released)->sha256()
                    : std::string(released.status().message()));
  Say(absl::StrCat("listening on ", server->address().ToString(), " with metrics at ",
                   metrics->url()));
  WaitForStop();
  return absl::OkStatus();
}

absl::Status ReleaseCommand(const ReleaseOptions& options) {
  if (options.run.empty() == options.server.empty())
    return Invalid("give either a RUN or --server");
  if (options.list) return ListReleases(options.run);
  std::shared_ptr<const Policy> policy;
  if (!options.policy.empty()) {
    ABSL_ASSIGN_OR_RETURN(policy, FindPolicy(options.policy));
  }
  if (!options.model.file.empty() && !options.server.empty())
    return Invalid("--model needs a RUN: a server cannot read this machine's files");
  if (!options.force && !options.rollback) Say("testing the policy");
  ABSL_ASSIGN_OR_RETURN(const std::string sha256,
                        !options.server.empty() ? ReleaseThroughServer(options, policy.get())
                        : options.rollback
                            ? RollBack(options.run)
                            : Release(options.run, policy, options.force, options.model));
  std::cout << "Robots now get policy " << sha256 << "\n";
  return absl::OkStatus();
}

absl::Status JudgeCommand(const JudgeOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const auto policy, FindPolicy(options.policy));
  ABSL_RETURN_IF_ERROR(CheckReplaceable(options.out, "this policy", [&](const Path& path) {
    const auto existing = Policy::Load(path);
    return existing.ok() && Serialize((*existing)->description().network()) ==
                                Serialize(policy->description().network());
  }));
  Say("testing the policy");
  ABSL_ASSIGN_OR_RETURN(const auto judged, Judged(*policy, options.model));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(options.out, judged->bytes()));
  const v1::PolicyVerdict& verdict = judged->description().verdict();
  std::cout << "The policy " << (verdict.passes() ? "passes" : "fails") << " on "
            << (verdict.model().empty() ? "its own model" : verdict.model()) << ".\n";
  for (const std::string& failure : verdict.failures()) std::cout << "  " << failure << ".\n";
  std::cout << "Wrote " << options.out.string() << ", with that verdict.\n";
  return verdict.passes() ? absl::OkStatus()
                          : absl::AbortedError("robots and servers will refuse it");
}

absl::Status RehearseCommand(const RehearseOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const auto policy, FindPolicy(options.policy));
  ABSL_ASSIGN_OR_RETURN(const Subject subject, Subject::Of(*policy, options.model));
  if (options.length_s && policy->interface().has_stance())
    return Invalid("--seconds does not apply to footsteps: a plan takes its own time");
  RehearsalOptions rehearsal = options.rehearsal;
  rehearsal.length_s = options.length_s.value_or(rehearsal.length_s);
  if (rehearsal.mishap != Mishap::kNone && rehearsal.mishap_at_s >= rehearsal.length_s)
    return Invalid("--fault-at: the episode is over by then");
  if (rehearsal.mishap > Mishap::kCrash && rehearsal.driver.empty())
    return Invalid("--fault: this one needs --driver");
  if (!rehearsal.driver.empty() && !rehearsal.record.empty() && options.episodes > 1)
    return Invalid("with --driver, --record takes one episode");
  ABSL_RETURN_IF_ERROR(rehearsal.server.empty() ? CheckStands(policy->description().trained())
                                                : absl::OkStatus());
  PolicyStore store(policy);
  ServingObserver nobody;
  PolicyService service(&store, Access(""), &nobody);
  std::unique_ptr<RpcServer> own_server;
  if (rehearsal.server.empty() &&
      (options.query || rehearsal.loss > 0 || rehearsal.network_delay_ms > 0 || !rehearsal.cache)) {
    ABSL_ASSIGN_OR_RETURN(own_server, RpcServer::Start({}, {&service}, 1 << 20));
    rehearsal.server = own_server->address().ToString();
  }
  rehearsal.episodes =
      options.episodes.value_or(rehearsal.server.empty() && rehearsal.footsteps.empty() &&
                                        rehearsal.driver.empty() && !rehearsal.excite
                                    ? 10
                                    : 1);
  ABSL_ASSIGN_OR_RETURN(const RehearsalResult result, Rehearse(policy, subject, rehearsal));
  if (rehearsal.excite) {
    Print({{"events", result.events}, {"failures", result.failures}}, options.as_json);
    return result.failures.empty() ? absl::OkStatus() : absl::AbortedError(result.failures[0]);
  }
  Json json = VerdictJson(Judge({}, std::vector{Summarize(result.episodes)}));
  json.update(ProvenanceJson(subject, false));
  if (const absl::Status proven = CheckProven(policy->description().verdict(), "a rehearsal");
      !proven.ok())
    json["notes"].push_back(absl::StrCat("A robot would refuse it: ", proven.message(), "."));
  for (const std::string& failure : result.failures) json["failures"].push_back(failure);
  Json robot{{"events", result.events},
             {"fault", NameOf(result.fault)},
             {"peak_torque_share", result.peak_torque_share},
             {"policy_sha256", result.policy_sha256}};
  robot.update(!rehearsal.driver.empty()
                   ? Json{{"driver_output", result.driver_output}}
                   : Json{{"local_steps", result.counts.local_steps},
                          {"server_steps", result.counts.server_steps},
                          {"covered_steps", result.counts.covered_steps},
                          {"step_latency_us", PercentilesUs(result.steps_s)},
                          {"query_latency_us", PercentilesUs(result.round_trips_s)}});
  if (rehearsal.mishap != Mishap::kNone)
    robot["reaction_s"] = result.reaction_s ? Json(*result.reaction_s) : Json();
  if (rehearsal.stop_commands_at_s) robot["stands"] = result.stands;
  if (rehearsal.stop_commands_at_s && !result.stands)
    json["failures"].push_back("stopping: it does not stand still once its commands stop");
  if (!options.as_json) std::cout << VerdictText(json) << "\n";
  json.update(robot);
  Print(options.as_json ? json : robot, options.as_json);
  return options.check ? VerdictStatus(json) : absl::OkStatus();
}

absl::Status FlightReplayCommand(const FlightReplayOptions& options) {
  std::shared_ptr<const Policy> policy;
  if (!options.policy.empty()) {
    ABSL_ASSIGN_OR_RETURN(policy, FindPolicy(options.policy));
  }
  if (!options.csv.empty()) {
    ABSL_RETURN_IF_ERROR(WriteFlightCsv(
        options.log, policy == nullptr ? nullptr : &policy->interface(), options.csv));
    Say("wrote " + options.csv.string());
  }
  ABSL_ASSIGN_OR_RETURN(const FlightReplayResult result, ReplayFlight(options.log, policy.get()));
  Json json = Json::object();
  if (policy != nullptr) {
    json = {{"steps", result.steps},
            {"skipped_steps", result.skipped_steps},
            {"largest_difference_rad", result.largest_difference_rad},
            {"same_policy", result.same_policy}};
  }
  json.update({{"cut_short", result.cut_short}, {"events", result.events}});
  Print(json, options.as_json);
  return absl::OkStatus();
}

absl::Status CertsCommand(const Path& folder, int days) {
  ABSL_ASSIGN_OR_RETURN(const auto made, MakeCertificates(folder, days));
  std::cout << (made.empty() ? "Every role has its certificate already"
                             : "Made " + absl::StrJoin(made, ", "))
            << ". Give each machine only its role's folder, and keep "
            << (folder / "authority").string() << " off all of them.\n";
  return absl::OkStatus();
}

}  // namespace stride
