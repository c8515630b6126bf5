// The two macros that the robot library needs of a header that Abseil has only since 2026-05.
// Robots' distributions, and conda-forge's packages for Arm, can be older.
#ifndef STRIDE_CMAKE_OLDER_ABSEIL_ABSL_STATUS_STATUS_MACROS_H_
#define STRIDE_CMAKE_OLDER_ABSEIL_ABSL_STATUS_STATUS_MACROS_H_

#include <utility>

#define ABSL_RETURN_IF_ERROR(expression) \
  if (absl::Status stride_status = (expression); !stride_status.ok()) return stride_status

#define STRIDE_JOIN_(a, b) a##b
#define STRIDE_JOIN(a, b) STRIDE_JOIN_(a, b)
#define STRIDE_ASSIGN(result, target, expression) \
  auto result = (expression);                     \
  if (!result.ok()) return result.status();       \
  target = *std::move(result)
#define ABSL_ASSIGN_OR_RETURN(target, ...) \
  STRIDE_ASSIGN(STRIDE_JOIN(stride_result_, __LINE__), target, (__VA_ARGS__))

#endif  // STRIDE_CMAKE_OLDER_ABSEIL_ABSL_STATUS_STATUS_MACROS_H_
