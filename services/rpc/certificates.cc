#include "services/rpc/certificates.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <memory>
#include <vector>

#include "common/rpc/channel.h"
#include "services/rpc/access.h"

namespace stride {

namespace {

constexpr int kAuthorityDays = 3650;
// For machines whose clocks are behind.
constexpr int kBackdatedS = 24 * 3600;

template <auto Free>
struct Freeing {
  void operator()(auto* pointer) const { Free(pointer); }
};
using Buffer = std::unique_ptr<BIO, Freeing<BIO_free>>;

struct Credential {
  std::unique_ptr<EVP_PKEY, Freeing<EVP_PKEY_free>> key;
  std::unique_ptr<X509, Freeing<X509_free>> certificate;
};

using Extensions = std::vector<std::pair<int, std::string>>;

// Self-signed if `issuer` is null.
absl::StatusOr<Credential> Issue(const std::string& name, int days, const Extensions& extensions,
                                 const Credential* issuer) {
  Credential made;
  made.key.reset(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  made.certificate.reset(X509_new());
  if (issuer == nullptr) issuer = &made;
  X509* certificate = made.certificate.get();
  const std::unique_ptr<BIGNUM, Freeing<BN_free>> serial(BN_new());
  bool ok =
      made.key != nullptr && X509_set_version(certificate, X509_VERSION_3) &&
      BN_rand(serial.get(), 127, BN_RAND_TOP_ANY, BN_RAND_BOTTOM_ANY) &&
      BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) &&
      X509_gmtime_adj(X509_getm_notBefore(certificate), -kBackdatedS) &&
      X509_time_adj_ex(X509_getm_notAfter(certificate), days, 0, nullptr) &&
      X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                                 reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0) &&
      X509_set_issuer_name(certificate, X509_get_subject_name(issuer->certificate.get())) &&
      X509_set_pubkey(certificate, made.key.get());
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer->certificate.get(), certificate, nullptr, nullptr, 0);
  for (const auto& [id, value] : extensions) {
    const std::unique_ptr<X509_EXTENSION, Freeing<X509_EXTENSION_free>> extension(
        X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str()));
    ok = ok && extension != nullptr && X509_add_ext(certificate, extension.get(), -1);
  }
  if (ok && X509_sign(certificate, issuer->key.get(), EVP_sha256())) return made;
  return absl::InternalError(absl::StrCat("OpenSSL: ", ERR_error_string(ERR_get_error(), nullptr)));
}

std::string Text(const Buffer& buffer) {
  char* data = nullptr;
  const auto size = BIO_get_mem_data(buffer.get(), &data);
  return {data, static_cast<size_t>(size)};
}

// The key goes last: a folder counts as made once it is there.
absl::Status Save(const Credential& credential, const Credential& authority, const Path& folder) {
  const Buffer root(BIO_new(BIO_s_mem())), certificate(BIO_new(BIO_s_mem())),
      key(BIO_new(BIO_s_mem()));
  PEM_write_bio_X509(root.get(), authority.certificate.get());
  PEM_write_bio_X509(certificate.get(), credential.certificate.get());
  PEM_write_bio_PrivateKey(key.get(), credential.key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  ABSL_RETURN_IF_ERROR(MakeFolders(folder));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(folder / "ca.crt", Text(root)));
  ABSL_RETURN_IF_ERROR(WriteFileAtomically(folder / "tls.crt", Text(certificate)));
  return WriteFileAtomically(folder / "tls.key", Text(key), /*owner_only=*/true);
}

absl::StatusOr<Credential> Load(const Path& folder) {
  ABSL_ASSIGN_OR_RETURN(const Identity identity, Identity::Load(folder));
  const auto reading = [](const std::string& text) {
    return Buffer(BIO_new_mem_buf(text.data(), text.size()));
  };
  Credential loaded;
  loaded.key.reset(PEM_read_bio_PrivateKey(reading(identity.key).get(), nullptr, nullptr, nullptr));
  loaded.certificate.reset(
      PEM_read_bio_X509(reading(identity.certificate).get(), nullptr, nullptr, nullptr));
  if (loaded.key == nullptr || loaded.certificate == nullptr)
    return Invalid(folder.string(), ": damaged");
  return loaded;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> MakeCertificates(const Path& folder, int days) {
  const auto has = [&](std::string_view role) {
    return std::filesystem::exists(folder / role / "tls.key");
  };
  std::vector<std::string> made;
  if (!has("authority")) {
    if (std::ranges::any_of(kRoleNames, has)) {
      return absl::FailedPreconditionError(
          folder.string() + ": has certificates, but not the authority that made them");
    }
    ABSL_ASSIGN_OR_RETURN(const Credential root,
                          Issue("stride-authority", kAuthorityDays,
                                {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                                 {NID_key_usage, "critical,keyCertSign"},
                                 {NID_subject_key_identifier, "hash"}},
                                nullptr));
    ABSL_RETURN_IF_ERROR(Save(root, root, folder / "authority"));
    ABSL_RETURN_IF_ERROR(WriteFileAtomically(folder / "authority/.gitignore", "*\n"));
    made.emplace_back("authority");
  }
  ABSL_ASSIGN_OR_RETURN(const Credential authority, Load(folder / "authority"));
  for (const std::string_view role : kRoleNames) {
    if (has(role)) continue;
    // Only the server's can pose as a server, and it cannot act as a client.
    const bool server = role == "server";
    ABSL_ASSIGN_OR_RETURN(
        const Credential credential,
        Issue(std::string(role), days,
              {{NID_basic_constraints, "critical,CA:FALSE"},
               {NID_key_usage, "critical,digitalSignature"},
               {NID_ext_key_usage, server ? "serverAuth" : "clientAuth"},
               {NID_authority_key_identifier, "keyid"},
               {NID_subject_alt_name, absl::StrCat("DNS:", server ? kServerName : role)}},
              &authority));
    ABSL_RETURN_IF_ERROR(Save(credential, authority, folder / role));
    ABSL_RETURN_IF_ERROR(WriteFileAtomically(folder / role / ".gitignore", "*\n"));
    made.emplace_back(role);
  }
  return made;
}

}  // namespace stride
