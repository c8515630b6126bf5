// The compass gait: two stiff legs and a hip, walking down a slope with no motor.
#ifndef STRIDE_ACTOR_REFERENCE_COMPASS_GAIT_H_
#define STRIDE_ACTOR_REFERENCE_COMPASS_GAIT_H_

#include <array>
#include <vector>

#include "absl/status/statusor.h"

namespace stride {

struct CompassWalker {
  double leg_m = 1;
  // A leg's mass is at its middle.
  double leg_kg = 5, hip_kg = 10;
  double slope_rad = 0.0525;
};

// One step of the limit cycle. Angles are from the vertical, and positive with the hip ahead of
// that leg's foot.
struct CompassStep {
  // Stance and swing, at this share of the step.
  std::array<double, 2> AnglesAt(double share) const;

  double duration_s = 0, length_m = 0;
  // Stance and swing, evenly spaced from just after one heel strike to just before the next.
  std::vector<std::array<double, 2>> angles_rad;
};

// An error if the walker has no stable gait with equal steps.
absl::StatusOr<CompassStep> FindLimitCycle(const CompassWalker& walker);

}  // namespace stride

#endif  // STRIDE_ACTOR_REFERENCE_COMPASS_GAIT_H_
