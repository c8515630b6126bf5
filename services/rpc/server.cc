#include "services/rpc/server.h"

#include <mutex>

#include "grpc/health/v1/health.pb.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server_builder.h"

namespace stride {

namespace {

// Each open stream has one.
constexpr int kMaxThreads = 4096;

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> CredentialsFor(
    const ListenOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const Address address, Address::Parse(options.address));
  if (options.certs.empty()) {
    if (address.IsLoopback()) return grpc::InsecureServerCredentials();
    return Invalid("listening on ", options.address, " needs mutual TLS: make certificates with ",
                   "`stride certs DIR`, and give --certs DIR/server");
  }
  ABSL_ASSIGN_OR_RETURN(const Identity identity, Identity::Load(options.certs));
  grpc::SslServerCredentialsOptions tls(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  tls.pem_root_certs = identity.authority;
  tls.pem_key_cert_pairs = {{identity.key, identity.certificate}};
  return grpc::SslServerCredentials(tls);
}

}  // namespace

absl::Status RpcServer::Check(const ListenOptions& options) {
  return CredentialsFor(options).status();
}

absl::StatusOr<std::unique_ptr<RpcServer>> RpcServer::Start(
    const ListenOptions& options, const std::vector<grpc::Service*>& services,
    size_t max_message_bytes) {
  ABSL_ASSIGN_OR_RETURN(const auto credentials, CredentialsFor(options));
  ABSL_ASSIGN_OR_RETURN(Address address, Address::Parse(options.address));
  grpc::EnableDefaultHealthCheckService(true);
  google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  builder.AddListeningPort(address.ToString(), credentials, &address.port);
  builder.SetMaxReceiveMessageSize(static_cast<int>(max_message_bytes));
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(kMaxThreads));
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveMs);
  builder.AddChannelArgument(kPingTimeoutArgument, kKeepaliveMs);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kKeepaliveMs / 2);
  for (grpc::Service* service : services) builder.RegisterService(service);
  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (server == nullptr) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot listen on ", options.address,
                     ": the port is taken, the address is not this machine's",
                     options.certs.empty() ? "" : ", or the certificates are damaged"));
  }
  return std::unique_ptr<RpcServer>(new RpcServer(std::move(server), std::move(address)));
}

RpcServer::~RpcServer() {
  server_->Shutdown(std::chrono::system_clock::now() + std::chrono::milliseconds(500));
}

}  // namespace stride
