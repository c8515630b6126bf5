// Reading flight logs of any format.
#ifndef STRIDE_DEPLOY_LOG_FLIGHT_REPLAY_H_
#define STRIDE_DEPLOY_LOG_FLIGHT_REPLAY_H_

#include <functional>
#include <string>
#include <vector>

#include "common/base/files.h"
#include "common/policy/policy.h"
#include "stride/v1/flight.pb.h"

namespace stride {

// Visits the records in order, and stops at an error. False if the last one is cut short, as when
// the robot lost power.
absl::StatusOr<bool> ReadFlight(const Path& log,
                                const std::function<absl::Status(const v1::FlightRecord&)>& visit);

struct FlightReplayResult {
  // Steps after a gap in the log are skipped, up to the next start.
  int64_t steps = 0, skipped_steps = 0;
  double largest_difference_rad = 0;
  // Whether this very policy made every replayed step.
  bool same_policy = true;
  bool cut_short = false;
  // Each change of state or fault, such as "12.480 s: damping (stall of left_knee_joint)".
  std::vector<std::string> events;
};

// Gives a log's readings to a policy, and compares its targets with the logged ones. Without a
// policy it only lists the events.
absl::StatusOr<FlightReplayResult> ReplayFlight(const Path& log, const Policy* policy);
inline absl::StatusOr<FlightReplayResult> ReplayFlight(const Path& log, const Policy& policy) {
  return ReplayFlight(log, &policy);
}

// One such event.
std::string EventText(double time_s, std::string_view state, std::string_view fault,
                      std::string_view joint);

}  // namespace stride

#endif  // STRIDE_DEPLOY_LOG_FLIGHT_REPLAY_H_
