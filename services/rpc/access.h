// Who may call what. Over TLS the certificate's role decides; on loopback, the run's token.
#ifndef STRIDE_SERVICES_RPC_ACCESS_H_
#define STRIDE_SERVICES_RPC_ACCESS_H_

#include <string>

#include "common/base/files.h"
#include "grpcpp/client_context.h"
#include "grpcpp/server_context.h"

namespace stride {

enum class Role { kServer, kActor, kRobot, kOperator };
inline constexpr std::array<std::string_view, 4> kRoleNames = {"server", "actor", "robot",
                                                               "operator"};

inline Path TokenPath(const Path& run) { return run / "token"; }
// Makes the token, readable only by its owner, if the file does not exist.
absl::StatusOr<std::string> EnsureToken(const Path& path);
// Does nothing for an empty path.
absl::Status AttachToken(const Path& path, grpc::ClientContext* context);

class Access {
 public:
  // With an empty token, plain-text callers can only do what robots do.
  explicit Access(std::string token) : token_(std::move(token)) {}

  // An operator may also do what a robot may.
  absl::Status Require(Role role, const grpc::ServerContextBase& context) const;

 private:
  std::string token_;
};

}  // namespace stride

#endif  // STRIDE_SERVICES_RPC_ACCESS_H_
