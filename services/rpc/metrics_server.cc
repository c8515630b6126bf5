#include "services/rpc/metrics_server.h"

#include "common/rpc/channel.h"
#include "prometheus/exposer.h"

namespace stride {

MetricsServer::MetricsServer()
    : registry_(std::make_shared<prometheus::Registry>()),
      nothing_(std::make_shared<prometheus::Registry>()) {}
MetricsServer::~MetricsServer() = default;

absl::StatusOr<std::unique_ptr<MetricsServer>> MetricsServer::Start(
    const std::string& address_text) {
  std::unique_ptr<MetricsServer> server(new MetricsServer);
  if (address_text.empty()) return server;
  ABSL_ASSIGN_OR_RETURN(Address address, Address::Parse(address_text));
  try {
    server->exposer_ = std::make_unique<prometheus::Exposer>(address.ToString());
  } catch (const std::exception&) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot serve metrics on ", address_text,
                     ": the port is taken, or the address is not this machine's"));
  }
  server->exposer_->RegisterCollectable(server->registry_);
  server->exposer_->RegisterCollectable(server->nothing_, "/healthz");
  address.port = server->exposer_->GetListeningPorts().at(0);
  server->url_ = absl::StrCat("http://", address.ToString(), "/metrics");
  return server;
}

}  // namespace stride
