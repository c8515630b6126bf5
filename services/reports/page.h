// The data of Stride's pages, and the one HTML file around it. services/web draws them.
#ifndef STRIDE_SERVICES_REPORTS_PAGE_H_
#define STRIDE_SERVICES_REPORTS_PAGE_H_

#include <string>

#include "common/policy/policy.h"
#include "services/platform/json.h"
#include "stride/v1/checkpoint.pb.h"

namespace stride {

absl::StatusOr<std::string> RenderPage(const Json& data);

// What `stride inspect` says.
Json StateJson(const v1::Checkpoint& state);
absl::StatusOr<Json> AnimationJson(const Policy& policy);

enum class ReportDepth {
  // A policy that MuJoCo has not judged is tested on the engine that trains.
  kQuick,
  // MuJoCo judges it. The report also has pushes and the robustness grid, which take some seconds.
  kThorough
};

// Writes RUN/report.html, about the final policy.
absl::StatusOr<Path> WriteReport(const Path& run, const v1::Checkpoint& state, ReportDepth depth);

}  // namespace stride

#endif  // STRIDE_SERVICES_REPORTS_PAGE_H_
