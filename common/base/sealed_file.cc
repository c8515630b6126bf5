#include "common/base/sealed_file.h"

#include <openssl/sha.h>

#include <array>
#include <bit>
#include <cstring>

#include "absl/strings/escaping.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

namespace stride {
namespace {

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

struct [[gnu::packed]] Header {
  char magic[8];
  uint32_t format_version;
  uint64_t payload_bytes;
  unsigned char digest[SHA256_DIGEST_LENGTH];
};
static_assert(std::endian::native == std::endian::little);

Digest Hash(std::string_view bytes) {
  Digest digest;
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return digest;
}

}  // namespace

std::string Serialize(const google::protobuf::MessageLite& message) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream sink(&bytes);
    google::protobuf::io::CodedOutputStream stream(&sink);
    stream.SetSerializationDeterministic(true);
    (void)message.SerializeToCodedStream(&stream);  // Fails only past 2 GiB.
  }
  return bytes;
}

std::string Sha256(std::string_view bytes) {
  const Digest digest = Hash(bytes);
  return absl::BytesToHexString({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

std::string Seal(const FileKind& kind, const google::protobuf::MessageLite& message) {
  const std::string payload = Serialize(message);
  Header header{{}, kind.format_version, payload.size(), {}};
  kind.magic.copy(header.magic, sizeof header.magic);
  std::memcpy(header.digest, Hash(payload).data(), sizeof header.digest);
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + payload;
}

uint32_t FormatVersionOf(std::string_view bytes) {
  Header header;
  std::memcpy(&header, bytes.data(), sizeof header);
  return header.format_version;
}

absl::Status Unseal(const FileKind& kind, std::string_view bytes,
                    google::protobuf::MessageLite* message) {
  const auto damaged = [&](const auto&... why) {
    return absl::DataLossError(absl::StrCat("the ", kind.noun, " is ", why...));
  };
  if (bytes.size() > kind.max_bytes) {
    return Invalid("the ", kind.noun, " is too large: the limit is ", kind.max_bytes, " bytes");
  }
  if (!kind.magic.starts_with(bytes.substr(0, kind.magic.size()))) {
    return absl::DataLossError(absl::StrCat("not a Stride ", kind.noun));
  }
  Header header;
  if (bytes.size() < sizeof header) return damaged("truncated: only ", bytes.size(), " bytes");
  std::memcpy(&header, bytes.data(), sizeof header);
  const uint32_t version = header.format_version;
  const uint64_t length = header.payload_bytes;
  if (version > kind.format_version) {
    return absl::FailedPreconditionError(absl::StrCat("the ", kind.noun, " has the newer format ",
                                                      version, "; this Stride reads up to format ",
                                                      kind.format_version, ", so upgrade it"));
  }
  const std::string_view payload = bytes.substr(sizeof header);
  if (payload.size() < length) {
    return damaged("truncated: ", payload.size(), " of ", length, " bytes");
  }
  if (version == 0 || payload.size() > length ||
      std::memcmp(header.digest, Hash(payload).data(), sizeof header.digest) != 0) {
    return damaged("corrupted: its checksum does not match");
  }
  if (!message->ParseFromString(payload)) return damaged("corrupted: it cannot be decoded");
  return absl::OkStatus();
}

}  // namespace stride
