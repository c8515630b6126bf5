#ifndef STRIDE_SERVICES_RPC_SERVER_H_
#define STRIDE_SERVICES_RPC_SERVER_H_

#include <memory>
#include <string>
#include <vector>

#include "common/rpc/channel.h"
#include "grpcpp/server.h"

namespace stride {

struct ListenOptions {
  // Port 0 takes a free one.
  std::string address = "127.0.0.1:0";
  // The server role's folder. Needed for any address but loopback.
  Path certs{};
  // For MetricsServer.
  std::string metrics = "127.0.0.1:0";
};

// A gRPC server with health and reflection. The services must outlive it.
class RpcServer {
 public:
  // Finds what Start would refuse, short of binding.
  static absl::Status Check(const ListenOptions& options);
  static absl::StatusOr<std::unique_ptr<RpcServer>> Start(
      const ListenOptions& options, const std::vector<grpc::Service*>& services,
      size_t max_message_bytes);
  // Gives calls a moment to end, then cancels them, and blocks until their handlers have returned.
  ~RpcServer();

  // With the real port.
  const Address& address() const { return address_; }

 private:
  RpcServer(std::unique_ptr<grpc::Server> server, Address address)
      : server_(std::move(server)), address_(std::move(address)) {}

  std::unique_ptr<grpc::Server> server_;
  Address address_;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_RPC_SERVER_H_
