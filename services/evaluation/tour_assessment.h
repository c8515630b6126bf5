#ifndef STRIDE_SERVICES_EVALUATION_TOUR_ASSESSMENT_H_
#define STRIDE_SERVICES_EVALUATION_TOUR_ASSESSMENT_H_

#include "actor/env/commands/waypoint_steering.h"
#include "services/evaluation/assessment.h"

namespace stride {

// Runs `options.episodes` tours, and gives each measure with its 95% interval.
absl::StatusOr<Json> AssessTour(const Subject& subject, const SteeringGains& gains,
                                const AssessOptions& options);

}  // namespace stride

#endif  // STRIDE_SERVICES_EVALUATION_TOUR_ASSESSMENT_H_
