// Status conventions. InvalidArgument, NotFound, AlreadyExists, FailedPrecondition and DataLoss
// blame the user's input; every other code is a failure of the program or the machine.
#ifndef STRIDE_COMMON_BASE_STATUS_H_
#define STRIDE_COMMON_BASE_STATUS_H_

#include <string_view>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

namespace stride {

template <typename... Parts>
absl::Status Invalid(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

inline bool BlamesUser(const absl::Status& status) {
  return absl::IsInvalidArgument(status) || absl::IsNotFound(status) ||
         absl::IsAlreadyExists(status) || absl::IsFailedPrecondition(status) ||
         absl::IsDataLoss(status);
}

// Puts "place: " before an error's message.
inline absl::Status At(std::string_view place, const absl::Status& status) {
  return status.ok() ? status
                     : absl::Status(status.code(), absl::StrCat(place, ": ", status.message()));
}

}  // namespace stride

#endif  // STRIDE_COMMON_BASE_STATUS_H_
