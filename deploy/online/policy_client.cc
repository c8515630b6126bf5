#include "deploy/online/policy_client.h"

#include "common/policy/trained_ranges.h"
#include "common/rpc/channel.h"
#include "deploy/online/query_session.h"

namespace stride {

namespace {

absl::StatusOr<PolicySource> SourceOf(const v1::WatchPolicyResponse& offer, bool with_file) {
  const v1::PolicySummary& summary = offer.summary();
  if (!with_file)
    return PolicySource{summary.sha256(),  summary.interface(),
                        summary.trained(), summary.verdict(),
                        nullptr,           nullptr};
  ABSL_ASSIGN_OR_RETURN(const auto policy, Policy::Parse(offer.file()));
  if (policy->sha256() != summary.sha256())
    return absl::DataLossError("its checksum is not the one announced");
  return PolicySource::Local(policy);
}

}  // namespace

absl::StatusOr<std::unique_ptr<PolicyClient>> PolicyClient::Start(
    ClientOptions options, Controller* controller,
    std::array<std::shared_ptr<QueryLink>, 2> links) {
  if (options.cache.empty() && !options.query)
    return Invalid("running a policy locally needs a cache file");
  // A download must not hold up a query, so each has its own connection.
  const auto connect = [&] {
    return OpenChannel(options.server, options.certs, kPolicyFile.max_bytes + (1 << 20));
  };
  ABSL_ASSIGN_OR_RETURN(const auto downloads, connect());
  if (options.query && links[0] == nullptr) links[0] = links[1] = std::make_shared<QueryLink>();
  std::unique_ptr<PolicyClient> client(
      new PolicyClient(options, controller, options.query ? links[0] : nullptr));
  if (!options.cache.empty()) {
    const auto cached = Policy::Load(options.cache);
    const absl::Status adopted =
        cached.ok() ? client->Adopt(PolicySource::Local(*cached)) : cached.status();
    if (!adopted.ok()) options.log(absl::StrCat("no cached policy: ", adopted.message()));
  }
  client->watcher_ = std::jthread([self = client.get(), downloads](const std::stop_token& stop) {
    self->Watch(stop, downloads);
  });
  if (options.query) {
    ABSL_ASSIGN_OR_RETURN(const auto queries, connect());
    client->querier_ =
        std::jthread([self = client.get(), queries, link = links[1]](const std::stop_token& stop) {
          ServeQueries(stop, queries, link.get(), &self->in_session_);
        });
  }
  return client;
}

absl::Status PolicyClient::Adopt(PolicySource source) {
  if (source.sha256 == adopted_sha256_) return absl::OkStatus();
  // It could never be armed, and must not displace one that can.
  ABSL_RETURN_IF_ERROR(CheckStands(source.trained));
  source.link = link_;
  ABSL_RETURN_IF_ERROR(controller_->SetPolicy(source));
  adopted_sha256_ = source.sha256;
  options_.log(absl::StrCat("policy ", source.sha256,
                            " is ready, and is taken up when the robot is next armed"));
  return absl::OkStatus();
}

void PolicyClient::Watch(const std::stop_token& stop,
                         const std::shared_ptr<grpc::Channel>& channel) {
  const auto stub = v1::PolicyService::NewStub(channel);
  v1::WatchPolicyRequest request;
  if (options_.follow_newest) request.mutable_policy()->set_newest(true);
  request.set_summary_only(options_.cache.empty());
  std::string cached_sha256 = adopted_sha256_;
  for (grpc::StatusCode last = grpc::OK; !stop.stop_requested();
       std::this_thread::sleep_for(kRetryPause)) {
    grpc::ClientContext context;
    const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
    const auto stream = stub->WatchPolicy(&context, request);
    for (v1::WatchPolicyResponse offer; stream->Read(&offer); last = grpc::OK) {
      const auto source = SourceOf(offer, !request.summary_only());
      absl::Status status =
          At("refused the server's policy", source.ok() ? Adopt(*source) : source.status());
      const bool adopted = status.ok();
      if (adopted && !request.summary_only() && cached_sha256 != adopted_sha256_) {
        status = WriteFileAtomically(options_.cache, offer.file());
        if (status.ok()) cached_sha256 = adopted_sha256_;
      }
      up_to_date_ = adopted;
      if (!status.ok()) options_.log(std::string(status.message()));
    }
    const grpc::Status ended = stream->Finish();
    if (std::exchange(last, ended.error_code()) != ended.error_code() && !stop.stop_requested()) {
      options_.log(absl::StrCat("no policy from ", options_.server, ": ", ended.error_message()));
    }
  }
}

}  // namespace stride
