#include "deploy/drive/console.h"

#include <fcntl.h>
#include <unistd.h>

#include "deploy/drive/gamepad.h"
#include "tests/deploy/rig.h"

namespace stride {

namespace {

class ConsoleTest : public testing::Test {
 protected:
  ConsoleTest() { EXPECT_TRUE(rig_.controller.SetPolicy(SmallPolicy()).ok()); }

  State Run(double duration_s) {
    for (int i = 0; i < std::lround(duration_s / 0.002); ++i) {
      console_.Apply(remote_, rig_.now_s);
      rig_.Run(0.002);
    }
    return rig_.controller.state();
  }
  State Press(bool Remote::* button, double then_s = 0.002) {
    Run(0.002);
    remote_.*button = true;
    Run(0.01);
    remote_.*button = false;
    return Run(then_s);
  }

  Rig rig_;
  Console console_{&rig_.controller, /*excite=*/false};
  Remote remote_{.connected = true};
};

TEST_F(ConsoleTest, TheButtonsStepThroughTheStartAndTheStop) {
  EXPECT_EQ(Press(&Remote::run), State::kPassive);
  EXPECT_EQ(Press(&Remote::arm, 1), State::kHolding);
  EXPECT_EQ(Press(&Remote::run), State::kRunning);
  EXPECT_EQ(Press(&Remote::arm), State::kRunning);
  EXPECT_EQ(Press(&Remote::hold, 2), State::kHolding);
  EXPECT_EQ(Press(&Remote::stop), State::kDamping);
}

TEST_F(ConsoleTest, AButtonThatIsDownFromTheStartDoesNothingButStopAlwaysWorks) {
  remote_.arm = true;
  EXPECT_EQ(Run(1), State::kPassive);
  remote_ = {.connected = true, .stop = true};
  EXPECT_EQ(Press(&Remote::arm, 1), State::kDamping);
}

TEST_F(ConsoleTest, ItDoesNotStartWithAStickHeld) {
  Press(&Remote::arm, 1);
  remote_.forward = 0.5;
  EXPECT_EQ(Press(&Remote::run), State::kHolding);
  EXPECT_THAT(console_.TakeNotice(), testing::HasSubstr("sticks"));
}

TEST_F(ConsoleTest, SticksSpanTheTrainedRangeOutsideADeadZoneAndALostRemoteStands) {
  Press(&Remote::arm, 1);
  Press(&Remote::run);
  remote_ = {.connected = true, .forward = -1, .left = 0.1, .turn = 0.56};
  Run(1);
  EXPECT_NEAR(rig_.controller.command().vx_m_s, -0.5, 1e-9);
  EXPECT_EQ(rig_.controller.command().vy_m_s, 0);
  EXPECT_NEAR(rig_.controller.command().yaw_rate_rad_s, 0.5, 1e-9);
  remote_.connected = false;
  EXPECT_EQ(Run(0.6), State::kRunning);
  EXPECT_TRUE(rig_.controller.command().IsZero());
  EXPECT_THAT(console_.TakeNotice(), testing::HasSubstr("lost"));
}

TEST(GamepadTest, EventsBecomeSticksAndButtonsAndUnpluggingIsNoticed) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe2(ends.data(), O_NONBLOCK), 0);
  Descriptor device(ends[1]);
  Gamepad gamepad(Descriptor(ends[0]),
                  {{ABS_X, ABS_Y, ABS_Z, ABS_RX}, {BTN_EAST, BTN_SOUTH, BTN_START}});
  const auto send = [&](uint8_t type, uint8_t number, int16_t value) {
    const js_event event{0, value, type, number};
    ASSERT_EQ(write(device.get(), &event, sizeof event), sizeof event);
  };
  send(JS_EVENT_AXIS, 1, -32767);
  send(JS_EVENT_AXIS | JS_EVENT_INIT, 3, 32767);
  send(JS_EVENT_AXIS, 2, 32767);
  send(JS_EVENT_BUTTON, 2, 1);
  EXPECT_THAT(gamepad.Read(), testing::FieldsAre(true, 1, 0, -1, true, false, false, false));
  send(JS_EVENT_BUTTON, 0, 1);
  send(JS_EVENT_BUTTON, 0, 0);
  EXPECT_TRUE(gamepad.Read().stop);
  EXPECT_FALSE(gamepad.Read().stop);
  device = Descriptor();
  EXPECT_THAT(gamepad.Read(), testing::FieldsAre(false, 0, 0, 0, false, false, false, false));
  EXPECT_THAT(Gamepad::Open("/dev/null").status().message(), testing::HasSubstr("not a gamepad"));
}

}  // namespace

}  // namespace stride
