#ifndef STRIDE_DEPLOY_LOG_FLIGHT_RECORDER_H_
#define STRIDE_DEPLOY_LOG_FLIGHT_RECORDER_H_

#include <atomic>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "common/base/files.h"
#include "deploy/hardware.h"
#include "deploy/query_link.h"
#include "deploy/state.h"

namespace stride {

inline constexpr std::string_view kFlightMagic = "STRIDEFL";
inline constexpr uint32_t kFlightFormatVersion = 2;

// Writes what a controller sensed, decided and sent to a file, from a thread of its own. An entry
// is on the disk about a tenth of a second after its step, and at once if it tells of a change.
class FlightRecorder {
 public:
  // Joints are in the policy's order.
  struct PolicyStep {
    // Since the robot began to run.
    int64_t index = -1;
    double time_s = 0;
    int joints = 0;
    SensorFrame sensors{};
    Command command{};
    JointValues targets_rad{};
  };
  // One call of Controller::Step. Joints are in the driver's order.
  struct Entry {
    double time_s;
    State state;
    Alarm alarm;
    Sha256Text policy;
    std::optional<Readings> readings;
    MotorCommands motors;
    Command command;
    std::optional<PolicyStep> policy_step;
  };
  using ErrorHandler = std::function<void(const absl::Status&)>;

  // Refuses to overwrite a file: it may be the log of a fall. If the log is ever incomplete, the
  // handler is told once, from the recorder's thread; by default that goes to standard error.
  static absl::StatusOr<std::unique_ptr<FlightRecorder>> Open(const Path& path,
                                                              ErrorHandler on_error = nullptr);
  ~FlightRecorder() = default;
  // Blocks until all is on the disk, as the destructor does. Nothing is recorded after it.
  absl::Status Close();

  // Whether everything so far has been kept.
  absl::Status status() const;
  int64_t lost() const { return lost_; }

  // For the controller. Draft and Publish never wait: if the disk has fallen behind, there is no
  // draft, and the entry is lost and counted.
  void NameJoints(std::vector<std::string> names);
  Entry* Draft();
  void Publish() { ++added_; }

 private:
  FlightRecorder(Path path, Descriptor file, ErrorHandler on_error);
  void Drain(bool last);
  void Fail(const absl::Status& status);

  const Path path_;
  const Descriptor file_;
  const ErrorHandler on_error_;
  std::vector<Entry> ring_;
  std::atomic<uint64_t> added_ = 0, written_ = 0;
  std::atomic<int64_t> lost_ = 0;
  mutable std::mutex mutex_;
  absl::Status status_;
  std::vector<std::string> joint_names_;

  // The writer's own.
  Sha256Text last_policy_{};
  std::pair<State, Fault> last_event_{};
  bool named_ = false, broken_ = false;
  int unsynced_drains_ = 0;
  std::jthread writer_;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_LOG_FLIGHT_RECORDER_H_
