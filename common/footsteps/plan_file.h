#ifndef STRIDE_COMMON_FOOTSTEPS_PLAN_FILE_H_
#define STRIDE_COMMON_FOOTSTEPS_PLAN_FILE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/base/files.h"
#include "common/policy/sensor_frame.h"

namespace stride {

// A CSV file with a row for each footstep: x, y, z in metres and heading in radians. With a header
// the columns may come in any order, and `heading_deg` may stand for `heading`.
struct PlanFile {
  static absl::StatusOr<PlanFile> Load(const Path& path);

  std::vector<Footstep> steps;
  // Of each, such as "plan.csv:7".
  std::vector<std::string> places;
};

}  // namespace stride

#endif  // STRIDE_COMMON_FOOTSTEPS_PLAN_FILE_H_
