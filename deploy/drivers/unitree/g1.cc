#include "deploy/drivers/unitree/g1.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "common/clock.h"
#include "deploy/drivers/unitree/g1_layout.h"
#include "deploy/drivers/unitree/motion_switcher.h"

namespace stride {

namespace {

constexpr int kRobotDomain = 0, kSimulatorDomain = 1;
// Unitree's simulator may give no revision, and has this one's joints.
constexpr int kSimulatedRevision = 5;
constexpr double kConnectS = 5, kListenS = 0.5, kStaleRemoteS = 0.1;
// Unitree allows 85 °C in a casing where the library allows 110 in a winding.
constexpr int kCasingMarginC = 25;
// The slot of an arm command that says how much of it is to count.
constexpr int kArmWeightSlot = 29;

class G1 final : public Robot {
 public:
  G1(ConnectOptions options, std::unique_ptr<DdsNode> node)
      : options_(std::move(options)),
        node_(std::move(node)),
        states_(node_->Reader(kStateTopic)),
        batteries_(node_->Reader(kBatteryTopic)),
        arm_commands_(node_->Reader(kArmTopic)),
        others_commands_(node_->Reader(kCommandTopic)),
        commands_(node_->Writer(kCommandTopic)) {}

  absl::Status AwaitFirstState() {
    ABSL_RETURN_IF_ERROR(node_->status());
    if (!Within(kConnectS, [&] { return Receive(); }))
      return absl::UnavailableError(
          corrupt_states_ > 0
              ? absl::StrCat("all ", corrupt_states_, " states from the robot had a wrong CRC")
              : absl::StrCat("no G1 was heard on ", options_.interface, " in ", kConnectS,
                             " s; check the cable, and this computer's address"));
    revision_ = state_.mode_machine;
    layout_ = G1LayoutOf(options_.simulator && revision_ == 0 ? kSimulatedRevision : revision_);
    if (layout_ == nullptr)
      return Invalid("the robot's mode_machine is ", revision_, ", which is no known G1 with legs");
    for (int motor = 0; motor < std::ssize(kG1Joints); ++motor) {
      if (layout_->Has(motor)) motors_.push_back(motor);
    }
    if (options_.only_to_damp) {
      states_.Close();
      batteries_.Close();
      arm_commands_.Close();
      others_commands_.Close();
    }
    return absl::OkStatus();
  }

  std::vector<std::string> JointNames() const override { return NamesOf(motors_); }
  std::vector<std::string> AbsentJoints() const override { return NamesOf(layout_->absent_motors); }

  absl::Status CheckPolicy(const v1::PolicyInterface& policy) const override {
    if (policy.imu_link() != kG1ImuLink || policy.has_imu())
      return Invalid("the G1's IMU is in its ", kG1ImuLink, ", but this policy's is in '",
                     absl::CEscape(policy.has_imu() ? policy.imu().name() : policy.imu_link()),
                     "'");
    const std::string revision = std::to_string(revision_);
    if (options_.simulator || options_.accepted_revision == revision ||
        std::ranges::count(policy.revisions(), revision) > 0)
      return absl::OkStatus();
    return Invalid("this G1 is revision ", revision, ", with ", layout_->description,
                   ", but the policy is for the revisions [",
                   absl::CEscape(absl::StrJoin(policy.revisions(), ", ")),
                   "], whose masses and gears may differ. Train on this revision's model, or give "
                   "--accept-revision ",
                   revision);
  }

  absl::Status TakeOver(const Confirm& confirm) override {
    if (!options_.simulator) {
      ABSL_RETURN_IF_ERROR(ReleaseMakersController(node_.get(), confirm));
    }
    HeardAnotherCommander();
    if (Within(kListenS, [&] { return HeardAnotherCommander(); }))
      return absl::FailedPreconditionError(
          "another program is commanding the motors on rt/lowcmd; stop it first");
    in_command_ = true;
    return absl::OkStatus();
  }

  bool Read(Readings* readings) override {
    Receive();
    batteries_.Take([&](const BatteryState& battery) { battery_fraction_ = battery.soc / 100.0; });
    const auto& [w, x, y, z] = state_.imu_state.quaternion;
    readings->time_s = received_s_;
    readings->battery_fraction = battery_fraction_;
    readings->sensors.world_from_base = {w, x, y, z};
    std::ranges::copy(state_.imu_state.gyroscope,
                      readings->sensors.angular_velocity_base_rad_s.begin());
    std::ranges::copy(state_.imu_state.accelerometer,
                      readings->specific_force_m_s2.emplace().begin());
    JointValues &torques_nm = readings->torques_nm.emplace(),
                &temperatures_c = readings->temperatures_c.emplace();
    for (int j = 0; const int slot : motors_) {
      const auto& motor = state_.motor_state[slot];
      readings->sensors.joint_positions_rad[j] = motor.q;
      readings->sensors.joint_velocities_rad_s[j] = motor.dq;
      torques_nm[j] = motor.tau_est;
      temperatures_c[j] =
          std::max<int>(motor.temperature[0] + kCasingMarginC, motor.temperature[1]);
      readings->fault_codes[j++] = motor.motorstate;
    }
    return true;
  }

  void Write(const MotorCommands& commands) override {
    LowCommand command{};
    command.mode_machine = revision_;
    for (int j = 0; const int slot : motors_) {
      const MotorCommand& joint = commands.joints[j++];
      auto& motor = command.motor_cmd[slot];
      motor.mode = 1;
      motor.q = static_cast<float>(joint.target_rad);
      motor.kp = static_cast<float>(joint.kp);
      motor.kd = static_cast<float>(joint.kd);
    }
    command.crc = CrcOf(command);
    commands_.Write(command);
  }

  Remote remote() const override {
    return SteadySeconds() - received_s_ < kStaleRemoteS ? RemoteIn(state_) : Remote();
  }

  bool ReadHeldGoals(HeldGoals* goals) override {
    bool sound = false;
    arm_commands_.Take([&](const LowCommand& command) {
      sound = command.crc == CrcOf(command);
      for (int j = 0; const int slot : motors_) {
        const auto& motor = command.motor_cmd[slot];
        (*goals)[j++] = {motor.q, motor.kp > 0 ? command.motor_cmd[kArmWeightSlot].q : 0};
      }
    });
    return sound;
  }

  const char* Trouble() override {
    if (state_.mode_machine != revision_) return "the robot's mode_machine has changed";
    return in_command_ && HeardAnotherCommander(/*stiffly=*/true)
               ? "another program has begun to command the motors on rt/lowcmd"
               : nullptr;
  }

 private:
  static std::vector<std::string> NamesOf(const std::vector<int>& motors) {
    std::vector<std::string> names;
    names.reserve(motors.size());
    for (const int motor : motors) names.emplace_back(kG1Joints[motor]);
    return names;
  }

  // Takes the newest state, if it is whole and is not one that came before.
  bool Receive() {
    bool fresh = false;
    states_.Take([&](const LowState& state) {
      const bool whole = options_.simulator || state.crc == CrcOf(state);
      corrupt_states_ += !whole;
      fresh = options_.simulator || (whole && state.tick != state_.tick);
      if (fresh) state_ = state;
    });
    if (fresh) received_s_ = SteadySeconds();
    return fresh;
  }

  // With `stiffly`, one that only damps does not count: that may be the guard.
  bool HeardAnotherCommander(bool stiffly = false) const {
    bool heard = false;
    others_commands_.Take([&](const LowCommand& command) {
      heard = !stiffly || std::ranges::any_of(command.motor_cmd, [](const auto& motor) {
        return motor.kp != 0 || motor.tau != 0;
      });
    });
    return heard;
  }

  const ConnectOptions options_;
  const std::unique_ptr<DdsNode> node_;
  const DdsReader<LowState> states_;
  const DdsReader<BatteryState> batteries_;
  const DdsReader<LowCommand> arm_commands_, others_commands_;
  const DdsWriter<LowCommand> commands_;
  uint8_t revision_ = 0;
  const G1Layout* layout_ = nullptr;
  std::vector<int> motors_;
  LowState state_{};
  double received_s_ = -INFINITY;
  int64_t corrupt_states_ = 0;
  bool in_command_ = false;
  std::optional<double> battery_fraction_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Robot>> ConnectToG1(const ConnectOptions& options) {
  // It turns off checks that a real robot needs.
  if (options.simulator && !IsLoopback(options.interface))
    return Invalid("--simulator needs a loopback interface");
  ABSL_ASSIGN_OR_RETURN(
      auto node,
      DdsNode::Open(options.interface, options.simulator ? kSimulatorDomain : kRobotDomain));
  auto robot = std::make_unique<G1>(options, std::move(node));
  ABSL_RETURN_IF_ERROR(robot->AwaitFirstState());
  return robot;
}

}  // namespace stride
