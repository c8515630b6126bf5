// How every Stride client reaches a server: in plain text on loopback, with mutual TLS elsewhere.
#ifndef STRIDE_COMMON_RPC_CHANNEL_H_
#define STRIDE_COMMON_RPC_CHANNEL_H_

#include <memory>
#include <string>

#include "common/base/files.h"
#include "grpcpp/channel.h"

namespace stride {

// Servers' certificates carry this name, not a host's: trust rests on the fleet's own authority.
inline constexpr std::string_view kServerName = "stride-server";

// Both ends ping an idle connection this often, and drop it after as long again with no answer.
inline constexpr int kKeepaliveMs = 10000;
// gRPC waits this long for a ping's answer, a minute by default, whatever the keepalive timeout is.
inline constexpr char kPingTimeoutArgument[] = "grpc.http2.ping_timeout_ms";

// Real back-off is the channel's; this only keeps a loop that reopens a stream from spinning.
inline constexpr std::chrono::milliseconds kRetryPause{100};

struct Address {
  // From "host:port".
  static absl::StatusOr<Address> Parse(std::string_view text);
  bool IsLoopback() const;
  std::string ToString() const;

  // An IPv6 address keeps its brackets.
  std::string host;
  int port = 0;
};

// One role's folder from `stride certs`, as PEM text.
struct Identity {
  static absl::StatusOr<Identity> Load(const Path& folder);

  std::string authority, certificate, key;
};

// Connects in the background, and again whenever the connection is lost. With empty `certs`, only
// a loopback address is allowed.
absl::StatusOr<std::shared_ptr<grpc::Channel>> OpenChannel(std::string_view address,
                                                           const Path& certs,
                                                           size_t max_message_bytes);

inline absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}
inline grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
}

}  // namespace stride

#endif  // STRIDE_COMMON_RPC_CHANNEL_H_
