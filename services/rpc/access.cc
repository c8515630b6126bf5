#include "services/rpc/access.h"

#include <openssl/crypto.h>
#include <openssl/rand.h>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "grpc/grpc_security_constants.h"

namespace stride {

namespace {

constexpr char kTokenKey[] = "stride-token";

absl::StatusOr<std::string> ReadToken(const Path& path) {
  ABSL_ASSIGN_OR_RETURN(std::string token, ReadFile(path, 1024));
  absl::StripAsciiWhitespace(&token);
  if (token.size() < 32 || !std::ranges::all_of(token, absl::ascii_isxdigit)) {
    return Invalid(path.string(), ": not a Stride token");
  }
  return token;
}

}  // namespace

absl::StatusOr<std::string> EnsureToken(const Path& path) {
  if (auto token = ReadToken(path); !absl::IsNotFound(token.status())) return token;
  std::string bytes(24, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size()) != 1) {
    return absl::InternalError("no source of random numbers");
  }
  const std::string token = absl::BytesToHexString(bytes);
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(path, token + "\n", /*owner_only=*/true));
  return token;
}

absl::Status AttachToken(const Path& path, grpc::ClientContext* context) {
  if (path.empty()) return absl::OkStatus();
  ABSL_ASSIGN_OR_RETURN(const std::string token, ReadToken(path));
  context->AddMetadata(kTokenKey, token);
  return absl::OkStatus();
}

absl::Status Access::Require(Role role, const grpc::ServerContextBase& context) const {
  const auto name = [](Role of) { return kRoleNames[static_cast<int>(of)]; };
  if (const auto peer = context.auth_context(); peer != nullptr && peer->IsPeerAuthenticated()) {
    for (const grpc::string_ref& common_name :
         peer->FindPropertyValues(GRPC_X509_CN_PROPERTY_NAME)) {
      const std::string_view held(common_name.data(), common_name.size());
      if (held == name(role) || (role == Role::kRobot && held == name(Role::kOperator))) {
        return absl::OkStatus();
      }
    }
    return absl::PermissionDeniedError(
        absl::StrCat("this call needs the ", name(role), " certificate"));
  }
  if (role == Role::kRobot) return absl::OkStatus();
  const auto given = context.client_metadata().find(kTokenKey);
  if (!token_.empty() && given != context.client_metadata().end() &&
      given->second.size() == token_.size() &&
      CRYPTO_memcmp(given->second.data(), token_.data(), token_.size()) == 0) {
    return absl::OkStatus();
  }
  return absl::UnauthenticatedError("this call needs the run's token: give --token RUN/token");
}

}  // namespace stride
