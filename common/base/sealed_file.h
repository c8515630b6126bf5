// The envelope of checkpoints and policies: an 8-byte magic, a little-endian 32-bit format version
// and 64-bit payload length, the payload's SHA-256, then the payload, a protobuf message.
#ifndef STRIDE_COMMON_BASE_SEALED_FILE_H_
#define STRIDE_COMMON_BASE_SEALED_FILE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "common/base/status.h"
#include "google/protobuf/message_lite.h"

namespace stride {

struct FileKind {
  std::string_view noun;
  std::string_view magic;
  uint32_t format_version;
  size_t max_bytes;
};

// Equal messages give equal bytes.
std::string Serialize(const google::protobuf::MessageLite& message);

// In hexadecimal.
std::string Sha256(std::string_view bytes);

std::string Seal(const FileKind& kind, const google::protobuf::MessageLite& message);

// Of bytes that Unseal has accepted.
uint32_t FormatVersionOf(std::string_view bytes);

// DataLoss for a damaged file; FailedPrecondition for a newer format.
absl::Status Unseal(const FileKind& kind, std::string_view bytes,
                    google::protobuf::MessageLite* message);

}  // namespace stride

#endif  // STRIDE_COMMON_BASE_SEALED_FILE_H_
