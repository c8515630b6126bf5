// Everything that `stride eval` and the report say of a policy.
#ifndef STRIDE_SERVICES_EVALUATION_ASSESSMENT_H_
#define STRIDE_SERVICES_EVALUATION_ASSESSMENT_H_

#include "services/evaluation/subject.h"
#include "services/platform/json.h"

namespace stride {

struct AssessOptions {
  v1::Conditions conditions;
  uint64_t seed = 0;
  int episodes = kTestEpisodes;
  double length_s = kTestLengthS;
  // The commands to cover, if not all that the policy was trained for.
  std::optional<v1::TrainedRanges> commands{};
  // Each adds some seconds.
  bool trials = false, recovery = true, grid = false;
  // Runs those two on the engine that the task trains on. The walk test and trials stay on MuJoCo.
  bool quick_sweeps = false;
  // Runs everything on that engine.
  bool batched = false;
  // A verdict that this very policy has had, in place of a new one. The gait's details are then
  // from a short episode of each band or mode.
  std::optional<v1::Verdict> verdict{};
};

absl::StatusOr<Json> Assess(const Subject& subject, const AssessOptions& options);

// What every result ends with: what was tested, and on what.
Json ProvenanceJson(const Subject& subject, bool batched);

// Wilson's 95% interval for a share of `count` episodes.
std::array<double, 2> ConfidenceInterval(double share, int count);

}  // namespace stride

#endif  // STRIDE_SERVICES_EVALUATION_ASSESSMENT_H_
