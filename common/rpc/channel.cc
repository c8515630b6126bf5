#include "common/rpc/channel.h"

#include <arpa/inet.h>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"

namespace stride {

absl::StatusOr<Address> Address::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  Address address{std::string(text.substr(0, colon))};
  if (colon == std::string_view::npos || colon == 0 ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port) || address.port < 0 ||
      address.port > 65535) {
    return Invalid("'", absl::Utf8SafeCEscape(text), "' is not HOST:PORT, such as 127.0.0.1:7600");
  }
  return address;
}

bool Address::IsLoopback() const {
  in_addr ip{};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &ip) == 1 && ntohl(ip.s_addr) >> 24 == 127);
}

std::string Address::ToString() const { return absl::StrCat(host, ":", port); }

absl::StatusOr<Identity> Identity::Load(const Path& folder) {
  constexpr size_t kMaxBytes = 1 << 20;
  Identity identity;
  ABSL_ASSIGN_OR_RETURN(identity.certificate, ReadFile(folder / "tls.crt", kMaxBytes));
  ABSL_ASSIGN_OR_RETURN(identity.key, ReadFile(folder / "tls.key", kMaxBytes));
  ABSL_ASSIGN_OR_RETURN(identity.authority, ReadFile(folder / "ca.crt", kMaxBytes));
  return identity;
}

absl::StatusOr<std::shared_ptr<grpc::Channel>> OpenChannel(std::string_view address_text,
                                                           const Path& certs,
                                                           size_t max_message_bytes) {
  ABSL_ASSIGN_OR_RETURN(const Address address, Address::Parse(address_text));
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(static_cast<int>(max_message_bytes));
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveMs);
  arguments.SetInt(kPingTimeoutArgument, kKeepaliveMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 2000);
  // Despite its name, this is the time allowed for connecting.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 5000);
  std::shared_ptr<grpc::ChannelCredentials> credentials = grpc::InsecureChannelCredentials();
  if (!certs.empty()) {
    ABSL_ASSIGN_OR_RETURN(const Identity identity, Identity::Load(certs));
    credentials = grpc::SslCredentials({identity.authority, identity.key, identity.certificate});
    arguments.SetSslTargetNameOverride(std::string(kServerName));
  } else if (!address.IsLoopback()) {
    return Invalid(address.ToString(), " is not a loopback address, so it needs certificates: ",
                   "make them with `stride certs`, and give --certs");
  }
  return grpc::CreateCustomChannel("dns:///" + address.ToString(), credentials, arguments);
}

}  // namespace stride
