#include <sys/resource.h>

#include <csignal>
#include <filesystem>

#include "deploy/log/flight_replay.h"
#include "tests/deploy/rig.h"

namespace stride {

namespace {

using testing::HasSubstr;

class FlightTest : public testing::Test {
 protected:
  ~FlightTest() override { std::filesystem::remove(log_); }

  const Path log_ = testing::TempDir() + "flight-" + std::to_string(getpid());
};

TEST_F(FlightTest, AWholeFlightAllocatesNothingAndReplaysExactly) {
  {
    const auto recorder = FlightRecorder::Open(log_).value();
    Rig rig({.ramp_s = 0.1}, recorder.get());
    ASSERT_TRUE(rig.controller.SetPolicy(Queried(std::make_shared<QueryLink>(), true)).ok());
    const int64_t before = Allocations();
    for (int flight = 0; flight < 2; ++flight) {
      rig.Raise();
      rig.AskToRun();
      for (int i = 0; i < 448; ++i) {
        rig.sensors.joint_positions_rad[Rig::kKnee] = 0.05 * std::sin(i);
        rig.controller.SetVelocity({0.001 * i, 0, 0});
        rig.Run(0.002);
      }
      rig.controller.Stop();
      rig.Run(0.1);
    }
    EXPECT_EQ(Allocations(), before);
  }
  EXPECT_FALSE(FlightRecorder::Open(log_).ok());
  const FlightReplayResult replay = ReplayFlight(log_, *SmallPolicy()).value();
  EXPECT_EQ(replay.steps, 90);
  EXPECT_EQ(replay.largest_difference_rad, 0);
  EXPECT_TRUE(replay.same_policy && !replay.cut_short);
  EXPECT_THAT(replay.events, testing::Contains(HasSubstr("damping (operator_stop)")).Times(2));
  EXPECT_GT(ReplayFlight(log_, *SmallPolicy(2))->largest_difference_rad, 0.01);
  std::filesystem::resize_file(log_, std::filesystem::file_size(log_) - 5);
  EXPECT_TRUE(ReplayFlight(log_, *SmallPolicy())->cut_short);
}

TEST_F(FlightTest, EveryStepIsInTheFileWhileTheRobotStillRunsWithWhatWasSent) {
  const auto recorder = FlightRecorder::Open(log_).value();
  Rig rig({.ramp_s = 0.1}, recorder.get());
  rig.Start();
  const double start_s = rig.now_s;
  rig.health.torques_nm = JointValues{7, 8, 9};
  rig.Run(0.1);
  const MotorCommand knee = rig.written.joints[Rig::kKnee];
  rig.health.fault_codes[Rig::kArm] = 4;
  rig.Run(0.002);
  std::vector<v1::FlightRecord> records;
  while (records.empty() || records.back().fault().empty()) {
    records.clear();
    ASSERT_TRUE(ReadFlight(log_, [&](const v1::FlightRecord& record) {
                  if (record.time_s() > start_s) records.push_back(record);
                  return absl::OkStatus();
                }).ok());
  }
  ASSERT_EQ(records.size(), 51);
  EXPECT_EQ(std::ranges::count_if(records, &v1::FlightRecord::has_policy_step), 5);
  EXPECT_EQ(records[50].fault() + " " + records[50].fault_joint(), "motor_fault arm");
  const v1::ControlTick& tick = records[49].tick();
  EXPECT_FLOAT_EQ(tick.targets_rad(Rig::kKnee), knee.target_rad);
  EXPECT_EQ(tick.kp(Rig::kKnee), 20);
  // The arm is 0.3 rad from its pose, with a kp of 30.
  EXPECT_FLOAT_EQ(tick.torques_nm(Rig::kArm), 9);
  EXPECT_THAT(tick.measured_torques_nm(), testing::ElementsAre(7, 8, 9));
}

TEST_F(FlightTest, AFullDiskIsReportedOnceAndTheRobotGoesOn) {
  std::vector<std::string> errors;
  const auto recorder = FlightRecorder::Open(log_, [&](const absl::Status& status) {
                          errors.emplace_back(status.message());
                        }).value();
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{20000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  Rig rig({.ramp_s = 0.1}, recorder.get());
  rig.Start();
  const State state = rig.Run(2);
  const absl::Status closed = recorder->Close();
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_EQ(state, State::kRunning);
  EXPECT_THAT(errors, testing::ElementsAre(HasSubstr("the flight log is incomplete")));
  EXPECT_FALSE(closed.ok());
  EXPECT_GT(recorder->lost(), 0);
  EXPECT_FALSE(ReplayFlight(log_, nullptr)->events.empty());
}

}  // namespace

}  // namespace stride
