#include "deploy/drive/gamepad.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>

namespace stride {

absl::StatusOr<Gamepad> Gamepad::Open(const Path& device) {
  Descriptor events(open(device.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!events) return FileError(device);
  Layout layout;
  if (ioctl(events.get(), JSIOCGAXMAP, layout.axes.data()) < 0 ||
      ioctl(events.get(), JSIOCGBTNMAP, layout.buttons.data()) < 0)
    return Invalid(device.string(), ": not a gamepad, such as /dev/input/js0");
  for (const int button : {BTN_START, BTN_SOUTH, BTN_EAST}) {
    if (std::ranges::count(layout.buttons, button) == 0)
      return Invalid(device.string(), ": it needs the buttons start, A and B");
  }
  return Gamepad(std::move(events), layout);
}

Remote Gamepad::Read() {
  // A press that ended between two calls still counts.
  bool stop = remote_.stop;
  js_event event{};
  ssize_t bytes = 0;
  while ((bytes = read(events_.get(), &event, sizeof event)) == sizeof event) {
    Apply(event);
    stop |= remote_.stop;
  }
  if (bytes >= 0 || errno != EAGAIN) remote_ = {};
  Remote remote = remote_;
  remote.stop = stop;
  return remote;
}

void Gamepad::Apply(const js_event& event) {
  if ((event.type & JS_EVENT_AXIS) != 0 && event.number < layout_.axes.size()) {
    // The kernel counts right and down as positive.
    const double value = -event.value / 32767.0;
    const int axis = layout_.axes[event.number];
    if (axis == ABS_Y) remote_.forward = value;
    if (axis == ABS_X) remote_.left = value;
    if (axis == ABS_RX) remote_.turn = value;
  } else if ((event.type & JS_EVENT_BUTTON) != 0) {
    const bool down = event.value != 0;
    const int button = layout_.buttons[event.number];
    if (button == BTN_START) remote_.arm = down;
    if (button == BTN_SOUTH) remote_.run = down;
    // Drivers disagree about which of these two is X.
    if (button == BTN_NORTH || button == BTN_WEST) remote_.hold = down;
    if (button == BTN_EAST) east_ = down;
    if (button == BTN_SELECT) select_ = down;
    remote_.stop = east_ || select_;
  }
}

}  // namespace stride
