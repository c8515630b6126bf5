// Results as a person reads them: the verdict and its reasons first.
#ifndef STRIDE_SERVICES_EVALUATION_VERDICT_TEXT_H_
#define STRIDE_SERVICES_EVALUATION_VERDICT_TEXT_H_

#include <string>

#include "common/base/status.h"
#include "services/platform/json.h"

namespace stride {

// Of what Assess or a rehearsal gives. It has the worst failure of each band, mode or trial.
std::string VerdictText(const Json& result);
// Of what AssessTour gives.
std::string TourText(const Json& result);

// For --check: an error unless the result passes all that it was tested on.
absl::Status VerdictStatus(const Json& result);

}  // namespace stride

#endif  // STRIDE_SERVICES_EVALUATION_VERDICT_TEXT_H_
