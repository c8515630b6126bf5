#ifndef STRIDE_SERVICES_PLATFORM_BUILD_ID_H_
#define STRIDE_SERVICES_PLATFORM_BUILD_ID_H_

#include <string_view>

namespace stride {

extern const std::string_view kVersion;
// The version, and a hash of all source that shapes a rollout.
extern const std::string_view kBuildId;

}  // namespace stride

#endif  // STRIDE_SERVICES_PLATFORM_BUILD_ID_H_
