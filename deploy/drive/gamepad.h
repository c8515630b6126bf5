#ifndef STRIDE_DEPLOY_DRIVE_GAMEPAD_H_
#define STRIDE_DEPLOY_DRIVE_GAMEPAD_H_

#include <linux/joystick.h>

#include <array>

#include "common/base/files.h"
#include "deploy/drive/remote.h"

namespace stride {

// A Linux gamepad, such as /dev/input/js0, read without blocking.
class Gamepad {
 public:
  // The kernel's codes, such as ABS_X and BTN_START, for the device's axes and buttons.
  struct Layout {
    std::array<uint8_t, ABS_CNT> axes{};
    std::array<uint16_t, KEY_MAX - BTN_MISC + 1> buttons{};
  };

  // Refuses a device that has no stop button.
  static absl::StatusOr<Gamepad> Open(const Path& device);
  // `events` gives js_event records, and must not block.
  Gamepad(Descriptor events, const Layout& layout) : events_(std::move(events)), layout_(layout) {}

  // Once it has been unplugged or has gone out of range, it stays disconnected.
  Remote Read();

 private:
  void Apply(const js_event& event);

  Descriptor events_;
  Layout layout_;
  Remote remote_{.connected = true};
  bool east_ = false, select_ = false;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVE_GAMEPAD_H_
