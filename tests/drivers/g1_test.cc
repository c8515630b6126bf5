// The G1's driver against its stand-in, over real DDS in a network namespace of this program's own.
#include "deploy/drivers/unitree/g1.h"

#include <gmock/gmock.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "common/clock.h"
#include "deploy/drive/private_network.h"
#include "deploy/drivers/unitree/g1_layout.h"
#include "deploy/drivers/unitree/g1_stand_in.h"

namespace stride {

namespace {

using testing::HasSubstr;

// It only stops a test that hangs.
constexpr double kPatienceS = 30;

TEST(UnitreeCrcTest, ItMatchesKnownValuesWhateverIsInThePadding) {
  EXPECT_EQ(UnitreeCrc(std::array{0x12345678U}), 0xDF8A8A2B);
  LowCommand command{};
  EXPECT_EQ(CrcOf(command), 0xFE172F9F);
  std::memset(&command, 0xAB, sizeof command);
  command.mode_pr = 0;
  command.mode_machine = 5;
  std::ranges::fill(command.reserve, 0);
  for (int i = 0; auto& motor : command.motor_cmd) {
    const bool used = i++ < 29;
    motor.mode = used;
    motor.q = used ? 0.25 : 0;
    motor.kp = used ? 40 : 0;
    motor.kd = used;
    motor.dq = motor.tau = 0;
    motor.reserve = 0;
  }
  EXPECT_EQ(CrcOf(command), 0x3BC033D4);
}

class G1Test : public testing::Test {
 protected:
  void SetUp() override {
    static const absl::Status kIsolated = EnterPrivateNetwork();
    if (!kIsolated.ok()) GTEST_SKIP() << kIsolated;
    node_ = DdsNode::Open("lo", 0).value();
  }

  // Each motor's angle is a hundredth of its index.
  void PowerOn(int revision, Mishap mishap = Mishap::kNone) {
    const std::vector<std::string> joints(std::begin(kG1Joints), std::end(kG1Joints));
    state_.mishap = mishap;
    for (int motor = 0; motor < 29; ++motor)
      state_.readings.sensors.joint_positions_rad[motor] = motor / 100.0;
    firmware_ =
        std::jthread([this, robot = G1StandIn::Create(node_.get(), revision, joints).value()](
                         const std::stop_token& stop) mutable {
          for (; !stop.stop_requested(); std::this_thread::sleep_for(Seconds(0.002))) {
            const std::scoped_lock lock(mutex_);
            motors_ = robot.Exchange(state_);
            released_ = robot.released();
          }
        });
  }
  void Change(const std::function<void(StandInState&)>& change) {
    const std::scoped_lock lock(mutex_);
    change(state_);
  }
  MotorCommands Motors() {
    const std::scoped_lock lock(mutex_);
    return motors_;
  }
  static std::unique_ptr<Robot> Connect() { return ConnectToG1({"lo"}).value(); }
  static absl::Status Consent(std::string_view /*warning*/) { return absl::OkStatus(); }

  std::unique_ptr<DdsNode> node_;
  std::mutex mutex_;
  StandInState state_;
  MotorCommands motors_;
  std::atomic<bool> released_ = false;
  std::jthread firmware_;
};

class G1LayoutTest : public G1Test,
                     public testing::WithParamInterface<std::tuple<int, int, const char*, int>> {};

TEST_P(G1LayoutTest, EachJointIsReadFromAndWrittenToItsOwnMotor) {
  const auto [revision, count, joint, motor] = GetParam();
  PowerOn(revision);
  const auto robot = Connect();
  const std::vector<std::string> names = robot->JointNames();
  ASSERT_EQ(names.size(), count);
  EXPECT_EQ(robot->AbsentJoints().size(), 29 - count);
  const auto index = std::ranges::find(names, joint) - names.begin();
  Readings readings;
  ASSERT_TRUE(robot->Read(&readings));
  EXPECT_FLOAT_EQ(readings.sensors.joint_positions_rad[index], motor / 100.0);
  ASSERT_TRUE(robot->TakeOver(Consent).ok());
  MotorCommands commands;
  commands.joints[index] = {0.5, 40, 2};
  robot->Write(commands);
  ASSERT_TRUE(Within(kPatienceS, [&, slot = motor] { return Motors().joints[slot].kp == 40; }));
  EXPECT_THAT(Motors().joints[motor], testing::FieldsAre(0.5, 40, 2, 0));
  EXPECT_EQ(std::ranges::count(Motors().joints, 40, &MotorCommand::kp), 1);
}

INSTANTIATE_TEST_SUITE_P(Revisions, G1LayoutTest,
                         testing::Values(std::tuple{5, 29, "waist_pitch_joint", 14},
                                         std::tuple{6, 27, "left_shoulder_pitch_joint", 15},
                                         std::tuple{4, 23, "right_elbow_joint", 25}));

TEST_F(G1Test, APolicyForAnotherRevisionOrImuIsRefused) {
  PowerOn(11);
  v1::PolicyInterface policy;
  policy.set_imu_link("pelvis");
  policy.add_revisions("5");
  EXPECT_THAT(Connect()->CheckPolicy(policy).message(), HasSubstr("--accept-revision 11"));
  EXPECT_FALSE(ConnectToG1({"lo", "5"}).value()->CheckPolicy(policy).ok());
  const auto told = ConnectToG1({"lo", "11"}).value();
  EXPECT_TRUE(told->CheckPolicy(policy).ok());
  policy.set_imu_link("torso_link");
  EXPECT_THAT(told->CheckPolicy(policy).message(), HasSubstr("IMU"));
}

TEST_F(G1Test, ARobotWithoutLegsAndAnUnknownInterfaceAreRefused) {
  PowerOn(9);
  EXPECT_THAT(ConnectToG1({"lo"}).status().message(), HasSubstr("mode_machine is 9"));
  EXPECT_THAT(ConnectToG1({"eth7"}).status().message(), HasSubstr("none named 'eth7'"));
  EXPECT_THAT(ConnectToG1({.interface = "eth7", .simulator = true}).status().message(),
              HasSubstr("loopback"));
}

TEST_F(G1Test, TheMakersControllerIsReleasedOnlyWithConsentAndNoOtherCommanderIsJoined) {
  PowerOn(5, Mishap::kOtherCommander);
  const auto robot = Connect();
  EXPECT_TRUE(absl::IsCancelled(robot->TakeOver([](auto) { return absl::CancelledError(); })));
  EXPECT_FALSE(released_);
  EXPECT_THAT(robot->TakeOver(Consent).message(), HasSubstr("another program"));
  EXPECT_TRUE(released_);
}

TEST_F(G1Test, HealthAndTheRemoteReachTheReadings) {
  state_.readings.temperatures_c = JointValues{0, 0, 0, 99};
  state_.readings.fault_codes[7] = 4;
  state_.readings.battery_fraction = 0.42;
  state_.remote = {true, 0.5, -0.25, 1, false, true, false, true};
  PowerOn(5);
  const auto robot = Connect();
  Readings readings;
  ASSERT_TRUE(Within(kPatienceS, [&] {
    return robot->Read(&readings) && readings.battery_fraction && robot->remote().connected;
  }));
  EXPECT_EQ(readings.battery_fraction, 0.42);
  EXPECT_EQ(readings.temperatures_c.value_or(JointValues())[3], 99);
  EXPECT_EQ(readings.fault_codes[7], 4);
  EXPECT_THAT(RemoteIn([&] {
                LowState state{};
                // Start and A, with the left stick pushed right and forward.
                state.wireless_remote[2] = 0x04;
                state.wireless_remote[3] = 0x01;
                state.wireless_remote[7] = state.wireless_remote[23] = 0x3F;
                return state;
              }()),
              testing::FieldsAre(true, 0.5, -0.5, 0, true, true, false, false));
  Change([](StandInState& state) { state.mishap = Mishap::kLostRemote; });
  EXPECT_TRUE(
      Within(kPatienceS, [&] { return robot->Read(&readings) && !robot->remote().connected; }));
}

TEST_F(G1Test, AnotherProgramsArmCommandsBecomeGoalsIfTheirCrcIsRight) {
  PowerOn(5);
  const auto robot = Connect();
  const auto arms = node_->Writer(kArmTopic);
  LowCommand command{};
  command.motor_cmd[18] = {.mode = 1, .q = 1, .dq = 0, .tau = 0, .kp = 60, .kd = 1, .reserve = 0};
  command.motor_cmd[29].q = 0.5;
  HeldGoals goals;
  const auto heard = [&] {
    arms.Write(command);
    return robot->ReadHeldGoals(&goals);
  };
  EXPECT_FALSE(Within(0.1, heard));
  command.crc = CrcOf(command);
  ASSERT_TRUE(Within(kPatienceS, heard));
  EXPECT_THAT(goals[18], testing::FieldsAre(1, 0.5));
  EXPECT_EQ(goals[17].share, 0);
}

}  // namespace

}  // namespace stride
