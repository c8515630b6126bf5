#ifndef STRIDE_SERVICES_PYTHON_TRAJECTORIES_H_
#define STRIDE_SERVICES_PYTHON_TRAJECTORIES_H_

#include "services/evaluation/assessment.h"

namespace stride {

// One test episode, with a row of each quantity at the end of every control step.
struct Trajectory {
  struct Quantity {
    size_t width = 0;
    std::vector<float> values{};
  };

  std::map<std::string, Quantity> quantities;
  // What the test measured, as JSON.
  std::string measures;
};

// The episodes of the walk test that Assess runs with the same options.
absl::StatusOr<std::vector<Trajectory>> RecordTrajectories(const Subject& subject,
                                                           const AssessOptions& options);

}  // namespace stride

#endif  // STRIDE_SERVICES_PYTHON_TRAJECTORIES_H_
