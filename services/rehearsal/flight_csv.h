#ifndef STRIDE_SERVICES_REHEARSAL_FLIGHT_CSV_H_
#define STRIDE_SERVICES_REHEARSAL_FLIGHT_CSV_H_

#include "common/base/files.h"
#include "stride/v1/policy.pb.h"

namespace stride {

// Writes a flight log as a table, with a row for each record. A log of format 1 does not name its
// joints, so it needs the policy that flew; otherwise that may be null.
absl::Status WriteFlightCsv(const Path& log, const v1::PolicyInterface* policy, const Path& csv);

}  // namespace stride

#endif  // STRIDE_SERVICES_REHEARSAL_FLIGHT_CSV_H_
