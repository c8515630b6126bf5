#ifndef STRIDE_DEPLOY_READINGS_MONITOR_H_
#define STRIDE_DEPLOY_READINGS_MONITOR_H_

#include <span>

#include "deploy/hardware.h"
#include "deploy/options.h"
#include "deploy/state.h"
#include "stride/v1/policy.pb.h"

namespace stride {

// A joint of the robot: its gains and limits, and its place among the policy's actions or -1.
struct BoundJoint {
  const v1::PolicyJoint* spec = nullptr;
  int index = -1;
};

// Watches one robot's readings over time, for the robot library and for the server. It never
// allocates. The options must outlive it.
class ReadingsMonitor {
 public:
  explicit ReadingsMonitor(const ControllerOptions& options) : options_(&options) {}

  // The first rule that these readings break, for which the robot must be damped. `asked` is what
  // its motors were last told, before their gains were softened. `measured` is the same readings in
  // the IMU's own frame, if the joints' angles have gone into turning them.
  Alarm Check(const Readings& readings, double now_s, std::span<const BoundJoint> joints,
              const MotorCommands& asked, bool running, const SensorFrame* measured = nullptr);

  // These are about the readings that Check was last given.
  // Whether their joint angles and speeds can be believed.
  bool joints_are_sound() const { return sound_; }
  // What should bring the robot to a stand.
  Alarm caution() const { return caution_; }
  bool IsStill(double now_s) const { return now_s - moved_s_ >= options_->still_s; }

 private:
  // Of a sensor: when its value last changed, and how often it has.
  struct Liveness {
    // For how long it has been the same.
    double Note(bool changed, double now_s);
    // A real sensor has noise, and a made-up constant has none.
    bool WasAlive() const { return changes >= 10; }

    double changed_s = 0;
    int changes = 0;
  };
  struct JointWatch {
    Liveness encoder;
    // When the encoder last changed, and when the IMU did.
    double target_then_rad = 0, angle_then_rad = 0;
    double stalled_since_s = 0, stalled_at_rad = 0;
  };

  Alarm CheckValues(const Readings& readings, double now_s,
                    std::span<const BoundJoint> joints) const;
  Alarm CheckHealth(const Readings& readings, std::span<const BoundJoint> joints);
  Alarm CheckMotion(const SensorFrame& sensors, double now_s, std::span<const BoundJoint> joints,
                    bool running);
  Alarm CheckResponse(const Readings& readings, double now_s, std::span<const BoundJoint> joints,
                      const MotorCommands& asked, const SensorFrame& measured);

  const ControllerOptions* options_;
  bool sound_ = false;
  Alarm caution_;
  // The last readings that were possible, if there are any.
  std::optional<Readings> last_;
  double last_s_ = 0, moved_s_ = INFINITY, mean_square_speed_ = 0;
  SensorFrame last_measured_;
  Liveness imu_;
  std::array<JointWatch, kMaxJoints> watches_{};
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_READINGS_MONITOR_H_
