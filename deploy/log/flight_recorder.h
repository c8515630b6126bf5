#ifndef STRIDE_DEPLOY_LOG_FLIGHT_RECORDER_H_
#define STRIDE_DEPLOY_LOG_FLIGHT_RECORDER_H_

#include <atomic>
#include <memory>
#include <thread>
#include <vector>

#include "common/policy/policy.h"
#include "deploy/query_link.h"
#include "deploy/state.h"

namespace stride {

// Writes what a controller sensed and decided to a file, from a thread of its own.
class FlightRecorder {
 public:
  // Joints are in the policy's order.
  struct Entry {
    double time_s;
    State state;
    Fault fault;
    Sha256Text policy;
    // Negative outside the running state.
    int64_t policy_step;
    int joints;
    SensorFrame sensors;
    Command command;
    JointValues targets_rad;
  };

  // Refuses to overwrite a file: it may be the log of a fall.
  static absl::StatusOr<std::unique_ptr<FlightRecorder>> Open(const Path& path);
  // Blocks until all is written.
  ~FlightRecorder() = default;

  // For one thread. Never waits: if the disk falls behind, the entry is lost and counted.
  void Add(const Entry& entry);
  int64_t lost() const { return lost_; }

 private:
  explicit FlightRecorder(Descriptor file);
  void Drain();

  Descriptor file_;
  std::vector<Entry> ring_;
  std::atomic<uint64_t> added_ = 0, written_ = 0;
  std::atomic<int64_t> lost_ = 0;
  Sha256Text last_policy_{};
  bool broken_ = false;
  std::jthread writer_;
};

struct FlightReplayResult {
  // Steps after a gap in the log are skipped, up to the next arming.
  int64_t steps = 0, skipped_steps = 0;
  double largest_difference_rad = 0;
  // Whether this very policy made every replayed step.
  bool same_policy = true;
  // As when the robot lost power.
  bool cut_short = false;
  // Each change of state, such as "12.480 s: damping (tilt)".
  std::vector<std::string> events;
};

// Gives a log's readings to a policy, and compares its targets with the logged ones.
absl::StatusOr<FlightReplayResult> ReplayFlight(const Path& log, const Policy& policy);

}  // namespace stride

#endif  // STRIDE_DEPLOY_LOG_FLIGHT_RECORDER_H_
