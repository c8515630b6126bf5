// The ground under a plan: a box for each raised footstep, on a level floor.
#ifndef STRIDE_ACTOR_MODEL_STAIRS_H_
#define STRIDE_ACTOR_MODEL_STAIRS_H_

#include <span>

#include "common/footsteps/plan.h"

namespace stride {

// Boxes are reused as the robot goes. Training needs only those near its feet.
inline constexpr int kTrainingTreads = 6, kTestTreads = 32;

struct Tread {
  // The model's boxes are this large, so that their bounding volumes hold for any tread.
  static constexpr Vector3 kMaxHalfSizeM{0.3, 0.5, 0.25};

  bool Covers(const Vector3& point_m) const;

  bool operator==(const Tread&) const = default;
  bool IsThere() const { return top_m[2] > 0; }
  Vector3 CentreM() const { return Minus(top_m, {0, 0, kMaxHalfSizeM[2]}); }

  // The middle of its top. One at the floor's level is not there.
  Vector3 top_m{};
  double heading_rad = 0, half_length_m = 0;
};

// Raises or lowers the plan until its lowest footstep is on the floor.
FootstepPlan OnTheFloor(FootstepPlan plan);

// For the footsteps around `next`. Where the level changes, the edge is midway between two.
void LayTreads(std::span<const Footstep> plan, int next, std::span<Tread> treads);

}  // namespace stride

#endif  // STRIDE_ACTOR_MODEL_STAIRS_H_
