#ifndef STRIDE_DEPLOY_DRIVE_CONSOLE_H_
#define STRIDE_DEPLOY_DRIVE_CONSOLE_H_

#include <atomic>

#include "deploy/controller.h"
#include "deploy/drive/remote.h"

namespace stride {

// Turns a remote's sticks and buttons into a controller's requests, on the thread that calls Step.
class Console {
 public:
  // With `excite`, the run button plays the chirp in place of the policy.
  Console(Controller* controller, bool excite) : controller_(*controller), excite_(excite) {}

  // Before every step.
  void Apply(const Remote& remote, double now_s);

  // Any thread may take what the operator should be told, once. Null if there is nothing.
  const char* TakeNotice() { return notice_.exchange(nullptr); }

 private:
  Controller& controller_;
  const bool excite_;
  // A button that is down when the remote appears has not been pressed.
  Remote last_;
  double heard_s_ = -INFINITY;
  bool lost_ = false;
  std::atomic<const char*> notice_ = nullptr;
};

}  // namespace stride

#endif  // STRIDE_DEPLOY_DRIVE_CONSOLE_H_
