// A template for another robot's program. Everything marked YOURS is a placeholder that talks to no
// hardware; the loop, the guard process, the gamepad, the flight log and the flags are those of
// stride-drive. As it is, this runs with a made-up robot whose joints ease toward their targets:
//   my_robot x2-robust.policy --robot my-robot --interface none --gamepad /dev/input/js0
#include <cmath>

#include "common/clock.h"
#include "deploy/drive/drive.h"

namespace {

class MyRobot final : public stride::Robot {
 public:
  // YOURS: every joint that the policy drives or holds, with the names of its robot file.
  std::vector<std::string> JointNames() const override {
    std::vector<std::string> names{"waist_yaw_joint", "waist_pitch_joint", "waist_roll_joint",
                                   "head_yaw_joint", "head_pitch_joint"};
    for (const std::string side : {"left_", "right_"}) {
      for (const char* joint : {"hip_pitch", "hip_roll", "hip_yaw", "knee", "ankle_pitch",
                                "ankle_roll", "shoulder_pitch", "shoulder_roll", "shoulder_yaw",
                                "elbow", "wrist_yaw", "wrist_pitch", "wrist_roll"})
        names.push_back(side + joint + "_joint");
    }
    return names;
  }

  // YOURS: stop the maker's controller, and refuse if anything else commands the motors. If that
  // can drop the robot, call `confirm` first.
  absl::Status TakeOver(const Confirm& /*confirm*/) override { return absl::OkStatus(); }

  // YOURS: the newest readings, with the time at which they arrived and not the present time, so
  // that a silent robot is noticed. Add torques, temperatures, faults and the battery if you can.
  bool Read(stride::Readings* readings) override {
    readings->time_s = stride::SteadySeconds();
    readings->sensors = sensors_;
    readings->sensors.angular_velocity_base_rad_s[0] = 0.001 * std::sin(1000 * readings->time_s);
    return true;
  }

  // YOURS: send the targets and gains, without waiting. Give the drives `torque_limit_nm` and
  // `expires_s` too if they take them.
  void Write(const stride::MotorCommands& commands) override {
    for (size_t j = 0; j < commands.joints.size(); ++j) {
      double& angle_rad = sensors_.joint_positions_rad[j];
      if (commands.joints[j].kp > 0)
        angle_rad += 0.02 * (commands.joints[j].target_rad - angle_rad);
    }
  }

 private:
  stride::SensorFrame sensors_;
};

// YOURS: open `options.interface`, and wait for the first readings. The guard process calls this
// too, with `only_to_damp`, so your bus must let two processes write.
absl::StatusOr<std::unique_ptr<stride::Robot>> Connect(const stride::ConnectOptions& /*options*/) {
  return std::make_unique<MyRobot>();
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const std::array robots{stride::RobotKind{"my-robot", Connect}};
  return stride::DriveMain(argc, argv, robots);
}
