#include "deploy/drivers/unitree/g1_stand_in.h"

#include "deploy/drivers/unitree/g1_layout.h"

namespace stride {

namespace {

constexpr int kTickMs = 2, kBatteryEveryMs = 50;
constexpr double kRoomC = 30;

}  // namespace

absl::StatusOr<G1StandIn> G1StandIn::Create(DdsNode* node, int revision,
                                            std::span<const std::string> joints) {
  std::vector<int> motors;
  for (const std::string& joint : joints) {
    const auto* found = std::ranges::find(kG1Joints, joint);
    if (found == std::end(kG1Joints)) return Invalid("a G1 has no joint named '", joint, "'");
    motors.push_back(static_cast<int>(found - std::begin(kG1Joints)));
  }
  G1StandIn robot(node, revision, std::move(motors));
  ABSL_RETURN_IF_ERROR(node->status());
  return robot;
}

G1StandIn::G1StandIn(DdsNode* node, int revision, std::vector<int> motors)
    : revision_(revision),
      motors_(std::move(motors)),
      states_(node->Writer(kStateTopic)),
      batteries_(node->Writer(kBatteryTopic)),
      own_commands_(node->Writer(kCommandTopic)),
      responses_(node->Writer(kSwitcherResponseTopic)),
      commands_(node->Reader(kCommandTopic)),
      requests_(node->Reader(kSwitcherRequestTopic)) {}

const MotorCommands& G1StandIn::Exchange(const StandInState& state) {
  tick_ms_ += kTickMs;
  if (state.mishap != Mishap::kStaleSensors) Publish(state);
  requests_.Take([&](const ApiRequest& request) { Answer(request); });
  if (!released_ || state.mishap == Mishap::kOtherCommander) {
    LowCommand rival{};
    rival.motor_cmd[0].kp = 1;
    own_commands_.Write(rival);
  }
  commands_.Take([&](const LowCommand& command) {
    if (!released_ || command.crc != CrcOf(command) || command.mode_machine != revision_ ||
        command.mode_pr != 0)
      return;
    for (int j = 0; const int slot : motors_) {
      const auto& motor = command.motor_cmd[slot];
      held_.joints[j++] =
          motor.mode == 1 ? MotorCommand{motor.q, motor.kp, motor.kd} : MotorCommand{};
    }
  });
  return held_;
}

void G1StandIn::Publish(const StandInState& state) {
  const Readings& readings = state.readings;
  const auto copy = [](const auto& from, float* to) { std::ranges::copy(from, to); };
  LowState low{};
  low.mode_machine = revision_;
  low.tick = tick_ms_;
  const auto& [w, x, y, z] = readings.sensors.world_from_base;
  copy(std::array{w, x, y, z}, low.imu_state.quaternion);
  copy(readings.sensors.angular_velocity_base_rad_s, low.imu_state.gyroscope);
  copy(readings.specific_force_m_s2.value_or(Vector3{}), low.imu_state.accelerometer);
  for (int j = 0; const int slot : motors_) {
    auto& motor = low.motor_state[slot];
    motor.mode = 1;
    motor.q = static_cast<float>(readings.sensors.joint_positions_rad[j]);
    motor.dq = static_cast<float>(readings.sensors.joint_velocities_rad_s[j]);
    motor.tau_est = readings.torques_nm ? static_cast<float>((*readings.torques_nm)[j]) : 0;
    motor.temperature[0] = kRoomC;
    motor.temperature[1] =
        static_cast<int16_t>(readings.temperatures_c ? (*readings.temperatures_c)[j] : kRoomC);
    motor.motorstate = readings.fault_codes[j++];
  }
  SetRemote(state.mishap == Mishap::kLostRemote ? Remote() : state.remote, &low);
  low.crc = CrcOf(low) ^ (state.mishap == Mishap::kBadChecksums ? 1 : 0);
  states_.Write(low);
  if (tick_ms_ % kBatteryEveryMs != 0) return;
  BatteryState battery{};
  battery.soc = static_cast<uint8_t>(std::lround(100 * readings.battery_fraction.value_or(1)));
  batteries_.Write(battery);
}

void G1StandIn::Answer(const ApiRequest& request) {
  released_ |= request.header.identity.api_id == kReleaseMode;
  std::string data = released_ ? R"({"form":"0","name":""})" : R"({"form":"0","name":"ai"})";
  ApiResponse response{};
  response.header.identity = request.header.identity;
  response.data = data.data();
  responses_.Write(response);
}

}  // namespace stride
